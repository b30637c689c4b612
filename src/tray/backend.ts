import type { Platform } from "../platform/platform.ts";
import type { Health } from "../system/health.ts";
import type { Face } from "./face.ts";
import type { Entry } from "./menu-entry.ts";
import type { MenuCommand } from "./view.ts";

/** One way to put an icon and its menu on screen. */
export interface BackendKind {
  /** Its name in the `tray` setting. */
  name: string;
  /** Where `tray: "auto"` may choose it. */
  platforms: readonly Platform["name"][];
  /** For one that suits only some desktops of those platforms. */
  suitsDesktop?(): boolean;
  load(): Promise<(options: BackendOptions) => Backend>;
}

/** A running back end. It is given the whole face and menu, and sends on only what changed. */
export interface Backend {
  setFace(face: Face): void;
  setMenu(menu: Entry[]): void;
  stop(): Promise<void>;
}

export type Status = Omit<Health, "part">;

export const STARTING: Status = { ok: true, unproven: true, detail: "starting" };

export interface BackendOptions {
  home: string;
  face: Face;
  menu: Entry[];
  onCommand(command: MenuCommand): void;
  onStatus(status: Status): void;
  /** Tells the user something about the icon, in a notification. */
  advise?: ((text: string) => void) | undefined;
  /**
   * Starts or stops the next back end of the list, which shows the icon while this one cannot.
   * Absent when the user has named a back end, or when there is no next one.
   */
  useFallback?(wanted: boolean): void;
}
