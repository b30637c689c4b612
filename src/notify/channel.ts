import type { Health } from "../system/health.ts";
import type { Notice } from "./notice.ts";

/** One way to show notifications. Calls come one at a time, and may throw. */
export interface Channel {
  show(notice: Notice): Promise<void>;
  withdraw(): Promise<void>;
  health(): Promise<Omit<Health, "part">>;
  stop(): Promise<void>;
}

export interface ChannelOptions {
  home: string;
  /** The path of Beckon's picture; empty if it could not be written. */
  icon: string;
  onClick(): void;
  /** Whether a click would use an activation token to raise a window, were it given one. */
  clickUsesToken?(): Promise<boolean>;
  /** For a failure that comes after `show` has returned. */
  onError(error: unknown): void;
}

/**
 * How long an urgent notice stays on a Linux screen. The urgency "critical" is not used, since it
 * ignores Do Not Disturb and stays for good.
 */
export const URGENT_MS = 25_000;
export const CLICK_LABEL = "Go there";
