import type { Config } from "../config/schema.ts";
import type { Session, Snapshot } from "../sessions/session.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import { type Channel, channelsOf } from "./push-channels.ts";
import { composePush, duePush, markPushed, type Pushed, standingBlocks } from "./push-policy.ts";

export interface PushOptions {
  log: Log;
  pushed: Pushed;
  remember(pushed: Pushed): void;
  /** The time limit of one try, and the pause before each further one. */
  limitMs?: number;
  retryMs?: readonly number[];
}

export interface Pusher {
  update(snapshot: Snapshot, settings: Config["push"]): void;
  health(): Health[];
  stop(): void;
}

interface Delivery {
  channel: string;
  sessions: Session[];
  tries: number;
  at: number;
}

// Timers stand still while the machine sleeps, and overflow past 24 days.
const LONGEST_TIMER_MS = 30_000;

export function startPush(options: PushOptions): Pusher {
  const { log, remember, limitMs = 10_000, retryMs = [5000, 30_000, 120_000] } = options;
  let { pushed } = options;
  let latest: { snapshot: Snapshot; settings: Config["push"] } | undefined;
  let channels: Channel[] = [];
  let outcomes = new Map<string, Health>();
  let outbox: Delivery[] = [];
  let timer: Timer | undefined;

  function step(): void {
    clearTimeout(timer);
    if (!latest || channels.length === 0) return;
    const { snapshot, settings } = latest;
    const now = Date.now();
    const { due } = duePush(snapshot, pushed, settings.after, now);
    if (due.length > 0) {
      pushed = markPushed(pushed, due, snapshot);
      remember(pushed);
      outbox.push(
        ...channels.map(({ name }) => ({ channel: name, sessions: due, tries: 0, at: now })),
      );
    }
    for (const delivery of outbox) if (delivery.at <= now) void deliver(delivery, snapshot);
    outbox = outbox.filter((delivery) => delivery.at > now);
    const next = Math.min(
      duePush(snapshot, pushed, settings.after, now).askAgainAt ?? Infinity,
      ...outbox.map(({ at }) => at),
    );
    if (next < Infinity) timer = setTimeout(step, Math.min(next - now, LONGEST_TIMER_MS));
  }

  async function deliver(delivery: Delivery, snapshot: Snapshot): Promise<void> {
    const channel = channels.find(({ name }) => name === delivery.channel);
    const standing = standingBlocks(snapshot).filter(({ id, since }) =>
      delivery.sessions.some((s) => s.id === id && s.since === since),
    );
    if (!channel || standing.length === 0) return;
    const record = outcomes;
    const refusal = await channel.send(composePush(standing, Date.now()));
    record.set(channel.name, healthOf(channel.name, refusal?.cause));
    if (!refusal) return;
    log(`Push through ${channel.name} failed: ${refusal.cause}`);
    const pause = retryMs[delivery.tries];
    if (refusal.final || pause === undefined) return;
    outbox.push({ ...delivery, tries: delivery.tries + 1, at: Date.now() + pause });
    step();
  }

  return {
    update(snapshot, settings) {
      if (!Bun.deepEquals(settings, latest?.settings)) {
        channels = channelsOf(settings, limitMs);
        outcomes = new Map();
      }
      latest = { snapshot, settings };
      step();
    },
    health: () =>
      channels.map(
        ({ name }) =>
          outcomes.get(name) ?? { part: `push (${name})`, ok: true, detail: "nothing sent yet" },
      ),
    stop() {
      latest = undefined;
      clearTimeout(timer);
    },
  };
}

function healthOf(name: string, fault: string | undefined): Health {
  const part = `push (${name})`;
  if (!fault) return { part, ok: true, detail: "the last push was delivered" };
  return {
    part,
    ok: false,
    detail: `the last push failed: ${fault}`,
    remedy: `Check "push.${name}" in config.json.`,
  };
}
