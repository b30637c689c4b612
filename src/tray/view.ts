import type { Switch } from "../config/schema.ts";
import type { SessionAction, Snapshot, StandingRule } from "../sessions/session.ts";

/** All that the tray shows. */
export interface TrayView {
  snapshot: Snapshot;
  switches: Record<Switch, boolean>;
  rules: readonly StandingRule[];
  hooksInstalled: boolean;
  /** What is wrong with config.json. */
  mistake?: string | undefined;
  /** A terminal whose tabs Beckon cannot tell apart until the user has allowed that. */
  unaskedTerminal?: string | undefined;
  dockBadge: boolean;
  /** The length of a snooze that names none. */
  snoozeMs: number;
}

/** What a click asks for. */
export type MenuCommand =
  | { kind: "focus"; id: string }
  | { kind: "act"; id: string; action: SessionAction }
  | { kind: "rename"; id: string }
  | { kind: "next" | "previous" | "dismiss-all" | "open" | "resume" | "setup" | "quit" }
  | { kind: "rule"; rule: StandingRule; on: boolean }
  | { kind: "pause"; forMs?: number }
  | { kind: "switch"; name: Switch; on: boolean };
