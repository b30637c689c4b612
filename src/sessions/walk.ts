import { STATES } from "./session.ts";
import type { View } from "./view.ts";

/** After a rest this long, `next` begins again with the longest wait. */
const REST_MS = 30_000;

/**
 * A walk with `next` and `previous`, over the sessions that count and then the unread ones. `next`
 * takes those that were not visited yet first.
 */
export class Walk {
  /** A view, not a session: a visit takes a session out of the list, and its place has to stay. */
  private last: { view: View; at: number } | null = null;
  private readonly visited = new Set<string>();

  /** The session to go to, which is then taken as visited. */
  step(views: readonly View[], direction: 1 | -1, now: number): View | undefined {
    const goesOn = this.last !== null && Math.abs(now - this.last.at) < REST_MS;
    if (!goesOn) this.visited.clear();
    const from = goesOn ? this.last?.view : undefined;
    const stops = views.filter(({ session }) => session.needsAttention || session.unread);
    stops.sort((a, b) => direction * compare(a, b));
    const ahead = stops.filter((stop) => !from || direction * compare(stop, from) > 0);
    const isFresh = (stop: View): boolean =>
      direction === 1 && !stop.session.seen && !this.visited.has(visitOf(stop));
    const overdue = stops.find((stop) => stop.session.needsAttention && isFresh(stop));
    const view = overdue ?? ahead.find(isFresh) ?? ahead[0] ?? stops[0];
    if (!view) return undefined;
    this.last = { view, at: now };
    this.visited.add(visitOf(view));
    return view;
  }
}

/** A session that waits anew is to be visited anew. */
function visitOf({ session, since }: View): string {
  return `${session.id} ${since}`;
}

function compare(a: View, b: View): number {
  return (
    Number(a.session.unread) - Number(b.session.unread) ||
    STATES.indexOf(a.session.state) - STATES.indexOf(b.session.state) ||
    a.since - b.since ||
    a.session.number - b.session.number
  );
}
