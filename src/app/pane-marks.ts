import * as z from "zod/mini";
import type { Config } from "../config/schema.ts";
import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import { isAtWork } from "../sessions/mood.ts";
import type { Session, Snapshot } from "../sessions/session.ts";
import type { Store } from "../store/store.ts";
import { type Mark, tmuxMarks as startMarks, type TmuxMarks } from "../terminals/tmux-marks.ts";

/** Marks the panes of tmux, while the settings ask for that. */
export class PaneMarks {
  private marks: TmuxMarks | undefined;
  private marking = false;

  constructor(
    private readonly engine: Engine,
    private readonly store: Store,
  ) {}

  async configure({ tmuxMarks }: Config): Promise<void> {
    const { table, log } = this.engine.world;
    const leftByKilledRun = !tmuxMarks && this.store.loadNote("marking", z.boolean());
    if (tmuxMarks === this.marking && !leftByKilledRun) return;
    this.marks ??= startMarks(table, log);
    this.marking = false;
    await this.marks.clear();
    this.marking = tmuxMarks;
    this.store.putNote("marking", tmuxMarks);
    this.store.flush();
  }

  show(snapshot: Snapshot): void {
    if (!this.marking) return;
    const marks = snapshot.sessions.flatMap((session) => this.markOf(session) ?? []);
    this.marks?.show(marks, snapshot.attention, snapshot.unread);
  }

  async stop(): Promise<void> {
    if (this.marking) await this.marks?.clear();
  }

  private markOf(session: Session): Mark | null {
    const { id, state, needsAttention } = session;
    const ownsPane = !session.headless && session.parent === null;
    const row = this.engine.withId(id);
    const place = row && ownsPane && state !== "exited" && placeOf(row);
    if (!place) return null;
    if (needsAttention || state === "blocked") return { place, mark: "waiting" };
    if (session.unread) return { place, mark: "unread" };
    return { place, mark: isAtWork(session) ? "working" : null };
  }
}
