import { Hono } from "hono";
import { boardAccess, type CodeLimits } from "../board/access.ts";
import { platform } from "../platform/current.ts";
import type { Log } from "../system/log.ts";
import { addApiRoutes } from "./api-routes.ts";
import { addBoardRoutes } from "./board-routes.ts";
import { addEditorRoutes } from "./editor-routes.ts";
import { type Endpoint, PROOF_HEADER, proofOf } from "./endpoint.ts";
import { identify, type Keys, ownerOnly, type Routes } from "./guard.ts";
import { addHookRoutes } from "./hook-routes.ts";
import { addInboxRoutes } from "./inbox-routes.ts";
import { listenOnPort, listenOnSocket } from "./listen.ts";
import { refusal } from "./refusal.ts";
import { Refusal, type Service } from "./service.ts";

export interface Server {
  url: string;
  port: number;
  token: string;
  proofKey: string;
  /** The socket that it listens on too, where every program can reach it by its whole path. */
  socket?: string | undefined;
  /** An address of the board that works once. */
  boardUrl(limits: CodeLimits): string;
  stop(): Promise<void>;
}

/** The limit of macOS, which is the lowest. */
const LONGEST_SOCKET_PATH = 103;

/**
 * Listens on loopback, with the token and, if it is free, the port of the last run. Where the
 * platform has Unix sockets, it also listens on `socket`.
 */
export function serve(service: Service, last: Endpoint | null, socket: string, log: Log): Server {
  const token =
    last && last.token.length >= 16
      ? last.token
      : crypto.getRandomValues(new Uint8Array(24)).toHex();
  const proofKey = crypto.randomUUID();
  const board = boardAccess(token);
  const boardUrl = (limits: CodeLimits): string => `${url}/board#code=${board.mintCode(limits)}`;
  const keys: Keys = {
    token,
    port: () => port,
    acceptsBoardKey: board.accepts,
    hostOfToken: service.hostOfToken,
  };

  const routes: Routes = new Hono();
  routes.use(identify(keys));
  routes.get("/proof/:nonce", (context) =>
    context.body(null, 204, { [PROOF_HEADER]: proofOf(proofKey, context.req.param("nonce")) }),
  );
  addHookRoutes(routes, service);
  addApiRoutes(routes, service);
  addEditorRoutes(routes, service);
  addInboxRoutes(routes, service);
  addBoardRoutes(routes, board, boardUrl);
  routes.all("*", ownerOnly, () => {
    throw new Refusal(404, "no such route");
  });
  routes.onError((error) => refusal(error, log));

  const server = listenOnPort(last ? Number(new URL(last.url).port) : 0, routes.fetch);
  const port = server.port ?? 0;
  const url = `http://127.0.0.1:${port}`;
  const onSocket = platform.posix ? listenOnSocket(socket, routes.fetch, log) : null;
  const reachable = onSocket && Buffer.byteLength(socket) <= LONGEST_SOCKET_PATH;
  async function stop(): Promise<void> {
    // The pause lets the answer to a request to stop get out.
    await Bun.sleep(20);
    await Promise.all([server.stop(true), onSocket?.stop(true)]);
  }
  return { url, port, token, proofKey, socket: reachable ? socket : undefined, boardUrl, stop };
}
