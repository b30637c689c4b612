import * as z from "zod/mini";
import type { Config } from "../config/schema.ts";
import { newMemory, shiftedTold } from "../notify/decide.ts";
import { allowsNotice, DesktopDestination } from "../notify/desktop.ts";
import { type Destination, Dispatcher } from "../notify/dispatcher.ts";
import type { Notice } from "../notify/notice.ts";
import type { Notifier } from "../notify/notifier.ts";
import { desktopPolicy, phonePolicy, type Told } from "../notify/policy.ts";
import { PushDestination } from "../notify/push.ts";
import { channelsOf } from "../notify/push-channels.ts";
import { earliest } from "../sessions/advance.ts";
import { shifted } from "../sessions/shift.ts";
import { countsOf, type View } from "../sessions/view.ts";
import { formatAttention } from "../sessions/words.ts";
import type { Store } from "../store/store.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";

const PUSH_LIMIT_MS = 10_000;

const toldSchema = z.record(z.string(), z.record(z.string(), z.object({ at: z.number() })));
/** What the first release stored for all channels: the `since` of each session's pushed block. */
const pushedSchema = z.record(z.string(), z.iso.datetime());
const pauseSchema = z.nullable(z.object({ pausedUntil: z.nullable(z.number()) }));

export interface AnnouncerParts {
  notifier: Pick<Notifier, "show" | "withdraw">;
  store: Store;
  log: Log;
  config(): Config;
  now(): number;
  /** Asks for another `step`. */
  wake(): void;
}

/** Runs the notification policy for the desktop and for each channel to the phone. */
export class Announcer {
  /** Null while not paused. */
  pause: z.output<typeof pauseSchema>;
  private readonly desktop: Dispatcher;
  private phone = new Map<string, { destination: PushDestination; dispatcher: Dispatcher }>();
  private attention = 0;
  private pushSettings: Config["push"] | undefined;

  /** `setBackMs` is negative if the clock was set back since the notes were stored. */
  constructor(
    private readonly parts: AnnouncerParts,
    setBackMs = 0,
  ) {
    const { notifier, store, config, now, log } = parts;
    this.pause = store.loadNote("pause", pauseSchema) ?? null;
    const desktop = new DesktopDestination(notifier, config, now, log);
    const told = store.loadNote("told", toldSchema) ?? {};
    this.desktop = this.dispatcherOf(desktop, "told", told, setBackMs);
    this.openChannels(setBackMs);
    if (setBackMs < 0) this.shiftPause(setBackMs);
  }

  setPause(pause: Announcer["pause"]): void {
    this.pause = pause;
    this.parts.store.putNote("pause", pause);
  }

  /** Returns when it has to be called again, if nothing changes. */
  step(views: readonly View[], now: number): number {
    const config = this.parts.config();
    const pauseHasEnded = (this.pause?.pausedUntil ?? Number.POSITIVE_INFINITY) <= now;
    if (pauseHasEnded) this.setPause(null);
    this.openChannels();
    this.attention = countsOf(views).attention;
    const held = this.pause !== null;
    return earliest([
      this.pause?.pausedUntil ?? undefined,
      this.desktop.step(views, desktopPolicy(config), held, now),
      ...this.phone
        .values()
        .map(({ dispatcher }) => dispatcher.step(views, phonePolicy(config), held, now)),
    ]);
  }

  /** Shows a notice that is about no one session. A pause drops it. */
  async say(notice: Notice): Promise<void> {
    if (!this.pause && (await allowsNotice(this.parts.config()))) await this.show(notice);
  }

  /** Shows a notice at once. It replaces the banner of those that wait, so it tells of them. */
  show(notice: Notice): Promise<boolean> {
    const waiting = this.attention > 0 ? `\n${formatAttention(this.attention)}` : "";
    return this.parts.notifier.show({ ...notice, body: notice.body + waiting });
  }

  /** The session that a click on the notification leads to. */
  clicked(views: readonly View[]): View | undefined {
    return this.desktop.stillTrue(views)[0];
  }

  health(): Health[] {
    return [...this.phone.values()].map(({ destination }) => destination.health);
  }

  shift(byMs: number): void {
    for (const dispatcher of this.dispatchers()) dispatcher.shift(byMs);
    this.shiftPause(byMs);
  }

  stop(): void {
    for (const dispatcher of this.dispatchers()) dispatcher.stop();
  }

  private dispatchers(): Dispatcher[] {
    return [this.desktop, ...this.phone.values().map(({ dispatcher }) => dispatcher)];
  }

  private shiftPause(byMs: number): void {
    if (this.pause) this.setPause(shifted(this.pause, ["pausedUntil"], byMs));
  }

  /** Follows the settings. A channel whose settings change remembers what it has told. */
  private openChannels(setBackMs = 0): void {
    const { config, now, log } = this.parts;
    const { push } = config();
    if (Bun.deepEquals(push, this.pushSettings)) return;
    this.pushSettings = push;
    const before = this.phone;
    this.phone = new Map();
    for (const channel of channelsOf(push, PUSH_LIMIT_MS)) {
      const known = before.get(channel.name);
      known?.destination.use(channel);
      const note = `told:${channel.name}`;
      const destination = known?.destination ?? new PushDestination(channel, now, log);
      const dispatcher =
        known?.dispatcher ?? this.dispatcherOf(destination, note, this.pushed(note), setBackMs);
      this.phone.set(channel.name, { destination, dispatcher });
    }
  }

  private pushed(note: string): Told {
    const { store } = this.parts;
    const told = store.loadNote(note, toldSchema);
    if (told) return told;
    const blocks = Object.entries(store.loadNote("pushed", pushedSchema) ?? {});
    return Object.fromEntries(
      blocks.map(([id, since]) => [id, { blocked: { at: Date.parse(since) } }]),
    );
  }

  private dispatcherOf(
    destination: Destination,
    note: string,
    stored: Told,
    setBackMs: number,
  ): Dispatcher {
    const { store, now, wake } = this.parts;
    const told = shiftedTold(stored, setBackMs);
    if (setBackMs < 0) store.putNote(note, told);
    const remember = (latest: Told): void => {
      store.putNote(note, latest);
      store.flush();
    };
    return new Dispatcher(destination, newMemory(now(), told), { now, wake, remember });
  }
}
