import type { Row } from "./row.ts";
import { type Session, STATES } from "./session.ts";

const GROUPS = ["counts", "unread", "rest", "put aside"] as const;
/** Among the rest, an end that the user has seen comes just after `working`. */
const SEEN_END = STATES.indexOf("working") + 0.5;

/** A session's place in every list, the lowest first. Equal ranks go by the longest wait. */
export function rankOf({ marks, shown }: Row, session: Session): number {
  if (marks.pin !== undefined) return marks.pin - Number.MAX_SAFE_INTEGER;
  const byState = STATES.indexOf(session.state);
  const hasEnded = shown.finished || ["errored", "crashed", "interrupted"].includes(shown.state);
  const isSeenEnd = hasEnded && session.seen && !session.needsAttention;
  const place = isSeenEnd ? SEEN_END + byState / 100 : byState;
  return GROUPS.indexOf(groupOf(session)) * STATES.length + place;
}

function groupOf({
  needsAttention,
  unread,
  muted,
  snoozedUntil,
}: Session): (typeof GROUPS)[number] {
  if (needsAttention) return "counts";
  if (unread) return "unread";
  return muted || snoozedUntil !== null ? "put aside" : "rest";
}

/**
 * The session that gives way in a full list. One that has exited gives way to any other. For one
 * that needs the user, so does the one that has been idle longest, and failing that a busy one.
 */
export function leastNeeded<View extends { session: Session; since: number }>(
  views: readonly View[],
  needsUser: boolean,
): View | undefined {
  const exited = views.find(({ session }) => session.state === "exited");
  if (exited || !needsUser) return exited;
  const worth = ({ session: { state, unread } }: View): number =>
    unread ? 2 : Number(state === "working" || state === "background");
  return views
    .filter(({ session }) => !session.needsAttention && !session.pinned)
    .filter(({ session }) => session.state !== "blocked")
    .sort((a, b) => worth(a) - worth(b) || a.since - b.since)[0];
}
