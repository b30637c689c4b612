import type { Session, Snapshot } from "./session.ts";

/** A turn, a subagent or a command runs, and there is nothing for the user to read yet. */
export function isAtWork({ state, unread, needsAttention }: Session): boolean {
  return state === "working" || (state === "background" && !unread && !needsAttention);
}

export function hasLinkDown({ hostsDown }: Snapshot): boolean {
  return hostsDown.length > 0;
}

/** The most pressing thing that is so, in one word. */
export function moodOf(
  snapshot: Snapshot,
): "attention" | "link-down" | "done" | "working" | "idle" {
  if (snapshot.attention > 0) return "attention";
  if (hasLinkDown(snapshot)) return "link-down";
  if (snapshot.unread > 0) return "done";
  return snapshot.sessions.some(isAtWork) ? "working" : "idle";
}
