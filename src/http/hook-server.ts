import { Hono } from "hono";
import { Failure } from "../system/errors.ts";
import type { Log } from "../system/log.ts";
import { identify, type Routes } from "./guard.ts";
import { addHookRoutes } from "./hook-routes.ts";
import { type Listener, listenOnSocket } from "./listen.ts";
import { refusal } from "./refusal.ts";
import type { Service } from "./service.ts";

/** The hook routes alone, on a socket alone: all that the engine on a host listens to. */
export function serveHooks(
  socket: string,
  token: string,
  service: Pick<Service, "hook">,
  log: Log,
): Listener {
  const routes: Routes = new Hono();
  routes.use(
    identify({ token, port: () => 0, acceptsBoardKey: () => false, hostOfToken: () => null }),
  );
  addHookRoutes(routes, service);
  routes.onError((error) => refusal(error, log));
  const listener = listenOnSocket(socket, routes.fetch, log);
  if (!listener) throw new Failure(`Cannot listen on ${socket}`);
  return listener;
}
