import type { Switch } from "../config/schema.ts";
import type { SessionAction, Snapshot } from "../sessions/session.ts";

/** All that the tray shows. */
export interface TrayView {
  snapshot: Snapshot;
  switches: Record<Switch, boolean>;
  hooksInstalled: boolean;
  dockBadge: boolean;
  /** The length of a snooze that names none. */
  snoozeMs: number;
}

/** What a click asks for. */
export type MenuCommand =
  | { kind: "focus"; id: string }
  | { kind: "act"; id: string; action: SessionAction }
  | { kind: "rename"; id: string }
  | { kind: "next" | "previous" | "open" | "resume" | "setup" | "quit" }
  | { kind: "pause"; forMs?: number }
  | { kind: "switch"; name: Switch; on: boolean };
