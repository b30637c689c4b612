import { type Key, parseKey } from "../config/key.ts";
import type { Listener, Release, Way } from "../shortcut/grab.ts";
import { Failure, messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import { newQueue } from "../system/queue.ts";
import { NO_DESKTOP } from "../terminals/desktops/index.ts";

interface Options {
  onPress(): void;
  /** Tells the user, in a notification. */
  advise(text: string): void;
}

/** The global key that the settings name now. With none, no desktop's code for it is loaded. */
export class Shortcut {
  private held: { key: Key; way?: Way | undefined; release?: Release | undefined } | undefined;
  private status: Omit<Health, "part"> | undefined;
  private readonly queue = newQueue();

  constructor(private readonly options: Options) {}

  configure(setting: string | null): Promise<void> {
    const key = setting === null ? null : parseKey(setting);
    return this.queue(async () => {
      if (key?.text === this.held?.key.text) return;
      const way = this.held?.way;
      await this.release();
      if (key) await this.take(key);
      else await way?.forget?.().catch(() => {});
    });
  }

  health(): Health[] {
    return this.status ? [{ part: "shortcut", ...this.status }] : [];
  }

  stop(): Promise<void> {
    return this.queue(() => this.release());
  }

  private async release(): Promise<void> {
    const release = this.held?.release;
    this.held = this.status = undefined;
    // A failure means that the desktop has gone, and the key with it.
    await release?.().catch(() => {});
  }

  private async take(key: Key): Promise<void> {
    const { Taken } = await import("../shortcut/grab.ts");
    const held: Shortcut["held"] = { key };
    this.held = held;
    let hasAdvised = false;
    const show = (status: Shortcut["status"]): void => {
      if (this.held === held) this.status = status;
    };
    const listener: Listener = {
      onPress: this.options.onPress,
      onHeld: (text = key.text) => show({ ok: true, detail: `${text} goes to the next agent` }),
      onWaiting: (detail, remedy) =>
        show({ ok: true, unproven: true, detail, ...(remedy && { remedy }) }),
      onFailure: (error) => {
        const remedy = (error instanceof Failure && error.remedy) || "Choose another key.";
        show({ ok: false, detail: messageOf(error), remedy });
        if (!(error instanceof Taken) || hasAdvised) return;
        hasAdvised = true;
        this.options.advise(`${error.message}. ${remedy}`);
      },
    };
    listener.onWaiting(`asking for ${key.text}`);
    try {
      held.way = await (await import("../shortcut/ways.ts")).currentWay();
      if (!held.way) throw new Failure(NO_DESKTOP.cause, NO_DESKTOP.remedy);
      held.release = held.way.grab(key, listener);
    } catch (error) {
      listener.onFailure(error);
    }
  }
}
