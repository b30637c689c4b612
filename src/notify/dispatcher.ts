import type { View } from "../sessions/view.ts";
import { decide, type Memory, markTold, shiftedMemory, stillTrue } from "./decide.ts";
import type { Announcement, Policy, Told } from "./policy.ts";

/** After `failed` it is worth another try, as it is after a wait that the other side names. */
export type Delivery = "delivered" | "failed" | "refused" | { retryAfterMs: number };

const MAX_RETRY_AFTER_MS = 3_600_000;

/** Somewhere that announcements go: the desktop, or one channel to the phone. Nothing rejects. */
export interface Destination {
  /** The pause before each further try. After the last, the announcement is given up. */
  retryMs: readonly number[];
  send(announcements: readonly Announcement[], views: readonly View[]): Promise<Delivery>;
  withdraw?(): Promise<void>;
  /** For a destination that holds many messages at once, and takes each back by itself. */
  review?(views: readonly View[]): void;
}

export interface DispatcherHost {
  now(): number;
  remember(told: Told): void;
  /** A delivery has ended, so `step` has to be called again. */
  wake(): void;
}

/** Runs the policy for one destination, with one delivery under way at a time. */
export class Dispatcher {
  /** When the delivery under way was decided on. */
  private sendingSince: number | null = null;
  private failures = 0;
  /** The destination has asked to be sent nothing until then, also about other sessions. */
  private silentUntil = 0;
  private stopped = false;

  constructor(
    private readonly destination: Destination,
    private memory: Memory,
    private readonly host: DispatcherHost,
  ) {}

  /** Returns when it has to be called again, if nothing changes. */
  step(views: readonly View[], policy: Policy, held: boolean, now: number): number {
    if (this.sendingSince !== null) return Number.POSITIVE_INFINITY;
    if (now < this.silentUntil) return this.silentUntil;
    this.destination.review?.(views);
    const { memory, send, withdraw, askAgainAt } = decide(this.memory, views, policy, held, now);
    this.memory = memory;
    if (withdraw) void this.destination.withdraw?.();
    if (send.length === 0) return askAgainAt;
    void this.deliver(send, views, now);
    return Number.POSITIVE_INFINITY;
  }

  stillTrue(views: readonly View[]): View[] {
    return stillTrue(this.memory, views);
  }

  shift(byMs: number): void {
    this.memory = shiftedMemory(this.memory, byMs);
    if (this.sendingSince !== null) this.sendingSince += byMs;
    this.silentUntil += byMs;
    this.host.remember(this.memory.told);
  }

  /** A delivery that ends after this is not recorded. */
  stop(): void {
    this.stopped = true;
  }

  private async deliver(send: Announcement[], views: readonly View[], now: number): Promise<void> {
    const ids = send.map(({ view }) => view.session.id);
    if (!ids.some((id) => this.memory.retry?.ids.includes(id))) this.failures = 0;
    this.sendingSince = now;
    const delivery = await this.destination.send(send, views);
    if (this.stopped) return;
    const endedAt = this.host.now();
    const isAskedToWait = typeof delivery === "object";
    if (isAskedToWait)
      this.silentUntil = endedAt + Math.min(delivery.retryAfterMs, MAX_RETRY_AFTER_MS);
    const mayRetry = isAskedToWait || delivery === "failed";
    const pause = mayRetry ? this.destination.retryMs[this.failures++] : undefined;
    if (pause === undefined) {
      this.memory = markTold(this.memory, send, views, this.sendingSince);
      this.host.remember(this.memory.told);
    } else {
      this.memory = { ...this.memory, retry: { ids, at: endedAt + pause } };
    }
    this.sendingSince = null;
    this.host.wake();
  }
}
