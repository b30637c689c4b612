// Whether an event has come after which the user may be looking at something else.
import type { Desktop } from "./desktops/desktop.ts";

let changed = true;

/** A window has changed, or a terminal has drawn something. */
export function markChanged(): void {
  changed = true;
}

/** Whether that may have happened since the last call, as always on a desktop with no events. */
export function takeChange(desktop: Desktop | undefined): boolean {
  const mayHave = changed || !desktop?.tellsChanges;
  changed = false;
  return mayHave;
}
