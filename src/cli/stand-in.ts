// The made-up agents of `doctor --try`. They are kept out of the history, as the demo's are.
import { ask } from "../http/client.ts";
import type { Session, Snapshot, State } from "../sessions/session.ts";
import { waitFor } from "../system/wait.ts";
import { callerHeaders } from "./caller.ts";
import type { Command } from "./command.ts";

/** Should the trial be killed, its window still closes. */
const LIFETIME_MS = 120_000;

/** Plays one agent in the window that the trial has opened, until the trial ends it. */
const standIn: Command = async ({ args: [session = ""] }) => {
  console.log("This window belongs to `beckon doctor --try`, and closes by itself.");
  await startHere(session);
  const hasEnded = async () => ((await rowOf(session))?.state ?? "exited") === "exited";
  if (!(await waitFor(hasEnded, { everyMs: 200, limitMs: LIFETIME_MS })))
    await setState(session, "exited");
  return 0;
};

export default standIn;

/** Makes this process a working agent in its terminal. */
export function startHere(session: string): Promise<void> {
  const report = { session, name: "trial", state: "working", demo: true, pid: process.pid };
  return ask("POST", "/hooks/custom", report, { headers: callerHeaders() });
}

export function setState(session: string, state: State): Promise<void> {
  return ask("POST", "/hooks/custom", { session, state, demo: true });
}

export async function rowOf(session: string): Promise<Session | undefined> {
  const { sessions } = await ask<Snapshot>("GET", "/v1/sessions");
  return sessions.find(({ sessionId }) => sessionId === session);
}
