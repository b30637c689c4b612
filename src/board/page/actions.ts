import { nameOf } from "../../sessions/labels.ts";
import type { Session, Snapshot } from "../../sessions/session.ts";
import { formatState } from "../../sessions/words.ts";
import type { FocusResult } from "../../terminals/place.ts";
import { ask } from "./api.ts";
import { offerUndo, toast } from "./toast.ts";

/** Does what the user asked, and tells them if it failed. The next snapshot shows the outcome. */
export async function act<T>(path: string, body: object = {}): Promise<T | undefined> {
  return ask<T>(path, body).catch(showFailure);
}

export function routeOf({ id }: Session, action: string): string {
  return `/v1/sessions/${encodeURIComponent(id)}/${action}`;
}

/** "Dismiss all" marks sessions as seen, which ends no block. */
export function waitsToBeSeen({ needsAttention, unread, state }: Session): boolean {
  return (needsAttention || unread) && state !== "blocked";
}

export async function putAway(session: Session, action: "dismiss" | "forget"): Promise<void> {
  if (!(await act(routeOf(session, action)))) return;
  const done = action === "forget" ? "Forgot" : "Dismissed";
  offerUndo(`${done} ${nameOf(session)}.`, () => undo([session.id]));
}

export async function dismissAll(shown: readonly Session[]): Promise<void> {
  const ids = shown.filter(waitsToBeSeen).map(({ id }) => id);
  const answer = await act<Snapshot & { dismissed: number }>("/v1/dismiss", { ids });
  if (!answer) return;
  const left = answer.attention;
  const rest = left > 0 ? ` ${left} still ${left === 1 ? "needs" : "need"} you.` : "";
  const sessions = answer.dismissed === 1 ? "1 session" : `${answer.dismissed} sessions`;
  offerUndo(`Dismissed ${sessions}.${rest}`, () => undo(ids));
}

/** For a request that the user has answered, where no source will say so. */
export async function markAnswered(asking: Session): Promise<void> {
  const session = (await act<{ session: Session | null }>(routeOf(asking, "dismiss")))?.session;
  if (!session) return;
  toast(
    session.state === "blocked"
      ? `${nameOf(session)} still reports that it waits. Answer it there, or snooze it.`
      : `Took the request of ${nameOf(session)} as answered. It is now shown as “${formatState(session)}”.`,
  );
}

async function undo(ids: readonly string[]): Promise<void> {
  const answer = await act<{ undone: number }>("/v1/undo", { ids });
  if (answer && answer.undone < ids.length)
    toast("What has changed since, or was done before a restart, cannot be undone.");
}

/** Goes to a session, and says so where that falls short. */
export async function visit(path: string): Promise<void> {
  const answer = await act<FocusResult & { session: Session | null }>(path);
  if (!answer) return;
  const { session, reached, where, remedy, command } = answer;
  if (!session) return toast("There is nowhere to go: nothing needs you, and nothing is unread.");
  if (reached !== "nothing" && !remedy) return;
  const outcome = reached === "nothing" ? "Could not go to" : "Went as far as possible to";
  toast(`${outcome} ${nameOf(session)}. It is in ${where}. ${remedy ?? ""}`, command);
}

function showFailure(error: Error): undefined {
  toast(error.message);
}
