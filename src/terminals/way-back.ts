import type { ProcessTable } from "../system/processes.ts";
import type { Window } from "./desktops/desktop.ts";
import type { FocusResult } from "./place.ts";
import { Probe } from "./probe.ts";
import { raiseWindow } from "./raise.ts";
import type { Undo } from "./undo.ts";

/** What one jump changes, so that it can be undone. */
export class WayBack {
  /** Innermost first. `focus` adds to them. */
  readonly steps: Undo[] = [];
  private window: Window | undefined;

  constructor(private readonly table: ProcessTable) {}

  /** Runs a jump, and notes the window that it takes from the front. */
  async record<T>(jump: () => Promise<T>): Promise<T> {
    const before = await this.front();
    const result = await jump();
    if (before && (await this.front())?.id !== before.id) this.window = before;
    return result;
  }

  /** The jump found the user where it was to take them. */
  get isEmpty(): boolean {
    return this.steps.length === 0 && !this.window;
  }

  async take(): Promise<FocusResult> {
    const places = this.steps.map(({ where }) => where);
    let allReturned = true;
    for (const step of this.steps) if (!(await step.run().catch(() => false))) allReturned = false;
    const { window } = this;
    if (window) {
      const raised = raiseWindow(window, new Probe(this.table), null).then(() => true);
      const where = window.app ? `the window of ${window.app}` : "the last window";
      if (await raised.catch(() => false)) return { reached: "window", where, remedy: null };
      return { reached: "nothing", where, remedy: "That window has closed, or did not come." };
    }
    const where = places.join(", in ");
    return allReturned
      ? { reached: "pane", where, remedy: null }
      : { reached: "nothing", where, remedy: "That pane has closed." };
  }

  private front(): Promise<Window | undefined> {
    return new Probe(this.table).front().catch(() => undefined);
  }
}
