// Whether an event has come after which the user may be looking at something else.
import type { Desktop } from "./layers.ts";

let stirred = true;

/** A window has changed, or a terminal has drawn something. */
export function stir(): void {
  stirred = true;
}

/** Whether that may have happened since the last call, as always on a desktop with no events. */
export function takeStir(desktop: Desktop | undefined): boolean {
  const mayHave = stirred || !desktop?.tellsChanges;
  stirred = false;
  return mayHave;
}
