// The outermost layer. A probe asks it, so it is kept apart from the layers that take a probe.
import type { Env } from "../../platform/platform.ts";

export interface Desktop {
  name: string;
  detect(env: Env): boolean;
  /** Rejects with a Failure if the desktop does not tell. */
  windows(): Promise<Window[]>;
  /** Only asks: the caller checks what came to the front. */
  raise(window: Window, project: string | null): Promise<unknown>;
  /** For a desktop that tells this more cheaply than it lists its windows. */
  front?(): Promise<Window | undefined>;
  /** The time since any input, for a desktop that tells without a program being started. */
  idleMs?(): Promise<number>;
  /** Its "windows" are whole applications, with no title. */
  appsOnly?: boolean;
  /**
   * It calls `markChanged` when a window that it has described changes, or another comes in front.
   */
  tellsChanges?: boolean;
}

export interface Window {
  id: string;
  pid: number;
  title: string;
  front: boolean;
  /** The bundle id or window class. */
  app?: string;
  /** Windows only: one process for each console that it shows. */
  consoles?: number[];
}
