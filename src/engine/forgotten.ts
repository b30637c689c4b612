import { MAX_SESSIONS } from "../sessions/directory.ts";
import type { Row } from "../sessions/row.ts";
import type { ProcessId } from "../sessions/signal.ts";
import type { World } from "./world.ts";

interface Entry extends ProcessId {
  at: number;
  /** Set where no source reports on the process, so that a key there is its only signal. */
  tty: string | null;
}

/** The processes whose rows the user has removed. The next search must not bring them back. */
export class Forgotten {
  private entries: Entry[] = [];

  constructor(private readonly world: Pick<World, "now" | "terminalTimes">) {}

  add({ host, process, conversations, surroundings }: Row): void {
    if (host !== null || !process) return;
    const reports = conversations.some(({ evidence }) => evidence.reportedAt ?? evidence.reading);
    const tty = reports ? null : (surroundings.terminal?.tty ?? null);
    const entry = { ...process, at: this.world.now(), tty };
    this.entries = [...this.entries, entry].slice(-MAX_SESSIONS);
  }

  has({ pid, start }: ProcessId): boolean {
    const entry = this.entries.findLast((each) => each.pid === pid && each.start === start);
    if (!entry) return false;
    const times = entry.tty === null ? null : this.world.terminalTimes(entry.tty);
    return !times || times.inputAt <= entry.at;
  }
}
