import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Config } from "../config/schema.ts";
import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import { type Links, startLinks } from "../remote/links.ts";
import type { Session, Snapshot } from "../sessions/session.ts";
import type { Store } from "../store/store.ts";
import type { Health } from "../system/health.ts";
import { type Mark, tmuxMarks as startMarks, type TmuxMarks } from "../terminals/tmux-marks.ts";

/** The parts that the user turns on: marks in tmux and links to hosts. */
export class OptIns {
  private marks: TmuxMarks | undefined;
  private links: Links | undefined;
  private marking = false;

  constructor(
    private readonly engine: Engine,
    private readonly store: Store,
    private readonly home: string,
  ) {}

  async configure({ tmuxMarks }: Config): Promise<void> {
    const { table, log } = this.engine.world;
    const leftByKilledRun = !tmuxMarks && this.store.loadNote("marking", z.boolean());
    if (tmuxMarks === this.marking && !leftByKilledRun) return;
    this.marks ??= startMarks(table, log);
    this.marking = false;
    await this.marks.clear();
    this.marking = tmuxMarks;
    this.note("marking", tmuxMarks);
  }

  show(snapshot: Snapshot): void {
    if (!this.marking) return;
    const marks = snapshot.sessions.flatMap((session) => this.markOf(session) ?? []);
    this.marks?.show(marks, snapshot.attention);
  }

  async reloadRemotes(port: number): Promise<void> {
    if (this.links) return this.links.reload();
    if (!existsSync(join(this.home, "remotes.json"))) return;
    const onLink = (host: string, up: boolean): void => this.engine.link(host, up);
    this.links ??= startLinks({ home: this.home, port, log: this.engine.world.log, onLink });
  }

  hostOfToken(token: string): string | null {
    return this.links?.hostOfToken(token) ?? null;
  }

  health(): Health[] {
    return this.links?.health() ?? [];
  }

  async stop(): Promise<void> {
    await Promise.all([this.marking && this.marks?.clear(), this.links?.stop()]);
  }

  private markOf(session: Session): Mark | null {
    const { id, state, needsAttention } = session;
    const ownsPane = !session.headless && session.parent === null;
    const row = this.engine.withId(id);
    const place = row && ownsPane && state !== "exited" && placeOf(row);
    if (!place) return null;
    if (needsAttention || state === "blocked") return { place, mark: "waiting" };
    return { place, mark: state === "working" || state === "background" ? "working" : null };
  }

  private note(key: string, value: unknown): void {
    this.store.putNote(key, value);
    this.store.flush();
  }
}
