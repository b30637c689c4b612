import { chmodSync, rmSync } from "node:fs";
import { codeOf, Failure, messageOf } from "../system/errors.ts";
import type { Log } from "../system/log.ts";

export type Listener = Bun.Server<undefined>;
type Handler = (request: Request, listener: Listener) => Response | Promise<Response>;

const OPTIONS = {
  development: false,
  // Connections that nobody uses would otherwise take all of the watcher's descriptors.
  idleTimeout: 10,
  // Bun's own refusal has no body. The routes refuse much sooner, with the cause.
  maxRequestBodySize: Number.MAX_SAFE_INTEGER,
};

/** Listens on loopback: on `port` if that is free, else on any. */
export function listenOnPort(port: number, fetch: Handler): Listener {
  try {
    return Bun.serve({ ...OPTIONS, hostname: "127.0.0.1", port, reusePort: false, fetch });
  } catch (error) {
    if (port !== 0) return listenOnPort(0, fetch);
    throw new Failure(
      `Cannot listen on 127.0.0.1: ${codeOf(error) ?? messageOf(error)}`,
      "Check that the loopback interface is up.",
    );
  }
}

/**
 * Listens on a socket in Beckon's private folder. Unlike a port, it cannot pass to another user's
 * program when Beckon dies. Null where the folder cannot hold one.
 */
export function listenOnSocket(path: string, fetch: Handler, log: Log): Listener | null {
  try {
    // The caller holds the lock, so a socket that is there was left by a watcher that was killed.
    rmSync(path, { force: true });
    // Bun obeys idleTimeout on a socket too, although its types leave that out (1.5.0).
    const options: Omit<typeof OPTIONS, "idleTimeout"> = OPTIONS;
    const listener = Bun.serve({ ...options, unix: path, fetch });
    chmodSync(path, 0o600);
    return listener;
  } catch (error) {
    log(`Cannot listen on ${path}: ${codeOf(error) ?? messageOf(error)}. Hooks use the port.`);
    return null;
  }
}
