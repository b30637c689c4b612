import { Hono } from "hono";
import { BadPayload } from "../agents/agent.ts";
import { boardAccess } from "../board/access.ts";
import { TooManySessions } from "../sessions/roster.ts";
import { codeOf, Failure, messageOf, stackOf } from "../system/errors.ts";
import type { Log } from "../system/log.ts";
import { addApiRoutes } from "./api-routes.ts";
import { addBoardRoutes } from "./board-routes.ts";
import type { Endpoint } from "./endpoint.ts";
import { identify, type Keys, ownerOnly, type Routes } from "./guard.ts";
import { addHookRoutes } from "./hook-routes.ts";
import { Refusal, type Service } from "./service.ts";

export interface Server {
  url: string;
  port: number;
  token: string;
  /** An address of the board that works once. */
  boardUrl(): string;
  stop(): Promise<void>;
}

/** Listens on loopback, with the token and, if it is free, the port of the last run. */
export function serve(service: Service, last: Endpoint | null, log: Log): Server {
  const token =
    last && last.token.length >= 16
      ? last.token
      : crypto.getRandomValues(new Uint8Array(24)).toHex();
  const board = boardAccess();
  const boardUrl = (): string => `${url}/board#code=${board.mintCode()}`;
  const keys: Keys = {
    token,
    port: () => port,
    acceptsBoardKey: board.accepts,
    hostOfToken: service.hostOfToken,
  };

  const routes: Routes = new Hono();
  routes.use(identify(keys));
  addHookRoutes(routes, service);
  addApiRoutes(routes, service);
  addBoardRoutes(routes, board, boardUrl);
  routes.all("*", ownerOnly, () => {
    throw new Refusal(404, "no such route");
  });
  routes.onError((error) => refusal(error, log));

  const listen = (wanted: number): Bun.Server<undefined> =>
    Bun.serve({
      hostname: "127.0.0.1",
      port: wanted,
      reusePort: false,
      development: false,
      // Event streams are silent for hours.
      idleTimeout: 0,
      // Bun's own refusal has no body. The routes refuse much sooner, with the cause.
      maxRequestBodySize: Number.MAX_SAFE_INTEGER,
      fetch: routes.fetch,
    });
  const server = listenOn(listen, last ? Number(new URL(last.url).port) : 0);
  const port = server.port ?? 0;
  const url = `http://127.0.0.1:${port}`;
  // The pause lets the answer to a request to stop get out.
  return { url, port, token, boardUrl, stop: () => Bun.sleep(20).then(() => server.stop(true)) };
}

function listenOn<T>(listen: (port: number) => T, port: number): T {
  try {
    return listen(port);
  } catch (error) {
    if (port !== 0) return listenOn(listen, 0);
    throw new Failure(
      `Cannot listen on 127.0.0.1: ${codeOf(error) ?? messageOf(error)}`,
      "Check that the loopback interface is up.",
    );
  }
}

function refusal(error: unknown, log: Log): Response {
  const known = [
    [BadPayload, 400],
    [TooManySessions, 429],
    [Failure, 409],
  ] as const;
  const status =
    error instanceof Refusal
      ? error.status
      : (known.find(([kind]) => error instanceof kind)?.[1] ?? 500);
  if (status === 500) log(`A request failed: ${stackOf(error)}`);
  const remedy = error instanceof Failure ? error.remedy : undefined;
  return Response.json({ error: messageOf(error), remedy }, { status });
}
