import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { version } from "../../../package.json";
import { Failure } from "../../system/errors.ts";
import { waitFor } from "../../system/wait.ts";
import { loginIn } from "../place.ts";
import { lineOf, PROTOCOL } from "../protocol.ts";

const START_LIMIT_MS = 20_000;

export function linkSocketIn(folder: string): string {
  return join(folder, "link.sock");
}

/** Joins ssh's stdin and stdout to the engine, which outlives every connection. */
export async function relay(engine: Socket): Promise<void> {
  const address = loginIn(process.env.SSH_CONNECTION)?.address ?? "";
  process.stdout.write(lineOf({ type: "hello", protocol: PROTOCOL, version, address }));
  await Promise.race([pipeline(process.stdin, engine), pipeline(engine, process.stdout)]).catch(
    () => {},
  );
}

/** Connects to the engine. If none runs, one is started with `env`, apart from this login. */
export async function reachEngine(folder: string, env: Record<string, string>): Promise<Socket> {
  const running = await tryConnect(folder);
  if (running) return running;
  const started = Bun.spawn(["sh", join(folder, "run"), "serve"], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
  });
  started.unref();
  const failure = new Failure(`its engine did not start: see ${join(folder, "beckon.log")} there`);
  const connected = (): Promise<Socket | null> => {
    if (started.exitCode || started.signalCode) throw failure;
    return tryConnect(folder);
  };
  const socket = await waitFor(connected, { everyMs: 25, limitMs: START_LIMIT_MS });
  if (!socket) throw failure;
  return socket;
}

function tryConnect(folder: string): Promise<Socket | null> {
  const socket = connect(linkSocketIn(folder));
  return once(socket, "connect").then(
    () => socket,
    () => null,
  );
}
