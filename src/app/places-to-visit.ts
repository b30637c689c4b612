import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import type { Place } from "../terminals/place.ts";

/** Where a click on a notification may lead. Null stands for a session with no place here. */
export function placesToVisit(engine: Engine): (Place | null)[] {
  return engine
    .views()
    .filter(({ session }) => session.needsAttention || session.unread)
    .map(({ session }) => engine.withId(session.id))
    .map((row) => (row ? placeOf(row) : null));
}
