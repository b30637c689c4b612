import * as z from "zod/mini";
import type { Config } from "../config/schema.ts";
import type { Notifier } from "../notify/notifier.ts";
import { type Announcement, decide, type Memory, stillTrue } from "../notify/policy.ts";
import { noticeOf, speechOf } from "../notify/wording.ts";
import { shifted } from "../sessions/shift.ts";
import type { View } from "../sessions/view.ts";
import type { Store } from "../store/store.ts";
import { messageOf } from "../system/errors.ts";
import type { Log } from "../system/log.ts";

const toldSchema = z.record(z.string(), z.record(z.string(), z.object({ at: z.number() })));
const pauseSchema = z.nullable(z.object({ pausedUntil: z.nullable(z.number()) }));

/** Carries out the notification policy, and keeps what it has to remember. */
export class Announcer {
  /** Null while not paused. */
  pause: z.output<typeof pauseSchema>;
  private memory: Memory;
  private delivering: Promise<void> = Promise.resolve();

  constructor(
    private readonly notifier: Notifier,
    private readonly store: Store,
    private readonly log: Log,
    startedAt: number,
  ) {
    this.memory = {
      startedAt,
      told: store.loadNote("told", toldSchema) ?? {},
      gathering: null,
      onScreen: [],
    };
    this.pause = store.loadNote("pause", pauseSchema) ?? null;
  }

  setPause(pause: Announcer["pause"]): void {
    this.pause = pause;
    this.store.putNote("pause", pause);
  }

  /** Returns when it has to be called again, if nothing changes. */
  step(views: readonly View[], config: Config, now: number): number {
    if ((this.pause?.pausedUntil ?? Number.POSITIVE_INFINITY) <= now) this.setPause(null);
    const { memory, show, askAgainAt } = decide(
      this.memory,
      views,
      config,
      this.pause !== null,
      now,
    );
    if (memory.told !== this.memory.told) {
      this.store.putNote("told", memory.told);
      this.store.flush();
    }
    this.memory = memory;
    if (show)
      this.delivering = this.delivering
        .then(() => this.deliver(show, config, now))
        .catch((error) => this.log(messageOf(error)));
    return Math.min(askAgainAt, this.pause?.pausedUntil ?? Number.POSITIVE_INFINITY);
  }

  /** The session that a click on the notification leads to. */
  clicked(views: readonly View[]): View | undefined {
    return stillTrue(this.memory, views)[0];
  }

  shift(byMs: number): void {
    this.memory = shifted(this.memory, byMs);
    this.store.putNote("told", this.memory.told);
    this.setPause(shifted(this.pause, byMs));
  }

  private async deliver(
    announcements: readonly Announcement[],
    config: Config,
    now: number,
  ): Promise<void> {
    if (announcements.length === 0) return this.notifier.withdraw();
    if (!config.notifications) return;
    if (
      config.respectDoNotDisturb &&
      (await (await import("../notify/do-not-disturb.ts")).doNotDisturb())
    )
      return;
    const notice = noticeOf(announcements, now);
    await this.notifier.show(notice);
    const aloud = async (): Promise<void> => {
      if (config.sound) await (await import("../notify/sound.ts")).playSound(notice.urgent);
      if (config.speech)
        await (await import("../notify/speech.ts")).speak(speechOf(announcements, now));
    };
    aloud().catch((error) => this.log(messageOf(error)));
  }
}
