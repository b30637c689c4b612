// What a working agent changes at each tool call. Nobody waits for it, so it is shown at leisure.
import type { Session } from "./session.ts";
import type { View } from "./view.ts";

const NO_ACTIVITY = { caption: null, contextPercent: null, costUsd: null };

export function withoutActivity(session: Session): Session {
  return session.state === "working" ? { ...session, ...NO_ACTIVITY } : session;
}

export function differInActivityAlone(one: View, other: View): boolean {
  const calmed = (view: View): View => ({ ...view, session: withoutActivity(view.session) });
  return one.session.state === "working" && Bun.deepEquals(calmed(one), calmed(other));
}
