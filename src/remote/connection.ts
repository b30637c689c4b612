import { existsSync } from "node:fs";
import { platform } from "../platform/current.ts";
import { withAdviceForSsh } from "../platform/macos/local-network.ts";
import { spawnable } from "../system/batch.ts";
import { messageOf } from "../system/errors.ts";
import { findProgram } from "../system/run.ts";
import type { SshRemote } from "./hosts.ts";
import { complaintIn, type Launch } from "./route.ts";

export interface Connection {
  /** Resolves to the cause once its program is gone. */
  ended: Promise<string>;
  close(cause: string): void;
}

export interface Pipes extends Connection {
  output: AsyncIterable<Uint8Array>;
  write(text: string): void;
  /** Closes the connection after this long, unless it is called again. Null lifts the limit. */
  expect(withinMs: number | null, cause?: string): void;
}

export const FLOODED = "it sent more than any Beckon would";
const CONNECT_LIMIT_MS = 60_000;
const MAX_CHATTER_BYTES = 4 << 20;

/**
 * Starts the ssh or the command of a link. What it runs on the host reads our pipe, so when the
 * watcher dies, however it dies, the pipe closes, that program ends and ssh follows.
 */
export function connect(
  { command, cwd, env }: Launch,
  { ssh: { authSocket } }: SshRemote,
  home: string,
  converse: (pipes: Pipes) => Promise<void>,
): Connection {
  const agent = authSocket && existsSync(authSocket) ? authSocket : process.env.SSH_AUTH_SOCK;
  let child: Bun.Subprocess<"pipe", "pipe", "pipe">;
  try {
    const variables = { ...env, SSH_AUTH_SOCK: agent, SSH_ASKPASS_REQUIRE: "never" };
    // A jump host's ssh does not inherit BatchMode; with no terminal it cannot ask either.
    child = start({ command, cwd: cwd ?? home, env: variables }, platform.posix);
  } catch (error) {
    const cause = `${command[0]} could not start: ${messageOf(error)}`;
    return { ended: Promise.resolve(cause), close() {} };
  }

  let firstCause = "";
  let limit: Timer | undefined;
  const complaints = tailOf(child.stderr, () => pipes.close(FLOODED));
  const pipes: Pipes = {
    output: child.stdout,
    // A write fails only because ssh has gone, and its own words say why.
    write: (text) =>
      void Promise.try(async () => {
        await child.stdin.write(text);
        await child.stdin.flush();
      }).catch(() => {}),
    close(cause) {
      firstCause ||= cause;
      child.kill();
      // A script that wraps the real command passes no signal on.
      void Promise.try(() => child.stdin.end()).catch(() => {});
    },
    expect(withinMs, cause = "") {
      clearTimeout(limit);
      if (withinMs !== null) limit = setTimeout(pipes.close, withinMs, cause);
    },
    ended: child.exited.then(async () => {
      // A proxy command can outlive ssh and hold its stderr open.
      await Promise.race([complaints.done, Bun.sleep(200)]);
      clearTimeout(limit);
      return (
        firstCause || withAdviceForSsh(complaintIn(complaints.text())) || "the connection closed"
      );
    }),
  };
  pipes.expect(CONNECT_LIMIT_MS, "the host did not answer within a minute");
  converse(pipes).catch((error) => pipes.close(messageOf(error)));
  return pipes;
}

export function start(
  { command: [name = "", ...args], cwd, env }: Launch,
  detached = false,
): Bun.Subprocess<"pipe", "pipe", "pipe"> {
  return Bun.spawn({
    ...spawnable([findProgram(name) ?? name, ...args]),
    stdio: ["pipe", "pipe", "pipe"],
    cwd,
    env: { ...process.env, ...env },
    detached,
    windowsHide: true,
  });
}

/** Reads a stream to its end and keeps only the tail, since a host may print without limit. */
export function tailOf(stream: AsyncIterable<Uint8Array>, onFlood = () => {}) {
  let tail = "";
  let bytes = 0;
  let awaited: { word: string; heard(): void } | undefined;
  const read = async (): Promise<void> => {
    for await (const chunk of stream) {
      bytes += chunk.length;
      if (bytes > MAX_CHATTER_BYTES) onFlood();
      tail += Buffer.from(chunk).toString();
      if (awaited && tail.includes(awaited.word)) awaited.heard();
      tail = tail.slice(-2000);
    }
  };
  const hears = (word: string): Promise<void> =>
    new Promise((heard) => {
      awaited = { word, heard };
      if (tail.includes(word)) heard();
    });
  return { done: read().catch(() => {}), text: (): string => tail, hears };
}
