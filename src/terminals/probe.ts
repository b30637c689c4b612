import { Failure } from "../system/errors.ts";
import type { ProcessTable } from "../system/processes.ts";
import type { Desktop, Window } from "./desktops/desktop.ts";
import { currentDesktop, NO_DESKTOP } from "./desktops/index.ts";
import { type HeldTty, heldTtys } from "./ttys.ts";
import type { Undo } from "./undo.ts";

/** One look at the machine. Each question is asked once, however many places need the answer. */
export class Probe {
  readonly desktop: Desktop | undefined = currentDesktop();
  readonly #answers = new Map<string, unknown>();

  /**
   * A jump adds to `undo` each pane and tab that it takes out of view. What seldom changes may be
   * taken from a look that is younger than `maxAgeMs`.
   */
  constructor(
    readonly table: ProcessTable,
    readonly undo?: Undo[],
    readonly maxAgeMs = 0,
  ) {}

  once<T>(question: string, ask: () => T): T {
    if (!this.#answers.has(question)) this.#answers.set(question, ask());
    return this.#answers.get(question) as T;
  }

  /** A later look, for checking what an action has changed. */
  again(): Probe {
    return new Probe(this.table, this.undo);
  }

  ttys(): readonly HeldTty[] {
    return this.once("ttys", () => heldTtys(this.table, this.maxAgeMs));
  }

  windows(): Promise<Window[]> {
    return this.once("windows", async () => {
      if (!this.desktop) throw new Failure(NO_DESKTOP.cause, NO_DESKTOP.remedy);
      return this.desktop.windows();
    });
  }

  front(): Promise<Window | undefined> {
    return this.once("front", async () =>
      this.desktop?.front
        ? this.desktop.front()
        : (await this.windows()).find((window) => window.front),
    );
  }
}
