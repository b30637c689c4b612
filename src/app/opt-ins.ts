import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Config } from "../config/schema.ts";
import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import type { Pusher } from "../notify/push.ts";
import type { Links } from "../remote/links.ts";
import type { Snapshot } from "../sessions/session.ts";
import type { Store } from "../store/store.ts";
import type { Health } from "../system/health.ts";
import type { Mark, TmuxMarks } from "../terminals/tmux-marks.ts";

/** The opt-in parts. Each is loaded when it is first wanted, so that it costs nothing until then. */
export class OptIns {
  private pusher: Pusher | undefined;
  private marks: TmuxMarks | undefined;
  private links: Links | undefined;
  private marking = false;

  constructor(
    private readonly engine: Engine,
    private readonly store: Store,
    private readonly home: string,
  ) {}

  async configure({ push, tmuxMarks }: Config): Promise<void> {
    const { table, log } = this.engine.world;
    if (push.ntfy || push.webhook || push.command) {
      const { startPush } = await import("../notify/push.ts");
      const pushed = this.store.loadNote("pushed", z.record(z.string(), z.string())) ?? {};
      this.pusher ??= startPush({ log, pushed, remember: (now) => this.note("pushed", now) });
    }
    // The note tells a Beckon that follows a killed one that there are marks to take away.
    if (tmuxMarks === this.marking && (tmuxMarks || !this.store.loadNote("marking", z.boolean())))
      return;
    const loaded = await import("../terminals/tmux-marks.ts");
    this.marks ??= loaded.tmuxMarks(table, log);
    this.marking = false;
    await this.marks.clear();
    this.marking = tmuxMarks;
    this.note("marking", tmuxMarks);
  }

  show(snapshot: Snapshot, config: Config): void {
    this.pusher?.update(snapshot, config.push);
    if (!this.marking) return;
    const marks = snapshot.sessions.flatMap(
      ({ id, state, needsAttention, headless, parent }): Mark[] => {
        const row = this.engine.withId(id);
        const place = row && !headless && parent === null && state !== "exited" && placeOf(row);
        const busy = state === "working" || state === "background";
        return place
          ? [
              {
                place,
                mark: needsAttention || state === "blocked" ? "waiting" : busy ? "working" : null,
              },
            ]
          : [];
      },
    );
    this.marks?.show(marks, snapshot.attention);
  }

  async reloadRemotes(port: number): Promise<void> {
    if (this.links) return this.links.reload();
    if (!existsSync(join(this.home, "remotes.json"))) return;
    const { startLinks } = await import("../remote/links.ts");
    const onLink = (host: string, up: boolean): void => this.engine.link(host, up);
    this.links ??= startLinks({ home: this.home, port, log: this.engine.world.log, onLink });
  }

  hostOfToken(token: string): string | null {
    return this.links?.hostOfToken(token) ?? null;
  }

  health(): Health[] {
    return [...(this.pusher?.health() ?? []), ...(this.links?.health() ?? [])];
  }

  async stop(): Promise<void> {
    this.pusher?.stop();
    await Promise.all([this.marking && this.marks?.clear(), this.links?.stop()]);
  }

  private note(key: string, value: unknown): void {
    this.store.putNote(key, value);
    this.store.flush();
  }
}
