import { isUnread, STATES } from "./session.ts";
import type { View } from "./view.ts";

/**
 * Where a walk with `next` and `previous` stands. It holds a place in the order, since a visit
 * takes a session out of the list.
 */
export interface Cursor {
  view: View;
  at: number;
}

/** After a rest this long, `next` begins again with the longest wait. */
const WALK_MS = 30_000;

/** The session after or before the cursor, among those that need attention or are unread. */
export function stepFrom(
  cursor: Cursor | null,
  views: readonly View[],
  direction: 1 | -1,
  now: number,
): View | undefined {
  const stops = views.filter(({ session }) => session.needsAttention || isUnread(session));
  stops.sort((a, b) => direction * compare(a, b));
  const from = cursor && now - cursor.at < WALK_MS ? cursor.view : null;
  return (from && stops.find((stop) => direction * compare(stop, from) > 0)) || stops[0];
}

function compare(a: View, b: View): number {
  return (
    STATES.indexOf(a.session.state) - STATES.indexOf(b.session.state) ||
    a.since - b.since ||
    a.session.number - b.session.number
  );
}
