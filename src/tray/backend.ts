import type { Health } from "../system/health.ts";
import type { Face } from "./face.ts";
import type { Entry } from "./menu.ts";
import type { MenuCommand } from "./view.ts";

/** One way to put an icon and its menu on screen. It is given everything, and sends on only what changed. */
export interface Backend {
  setFace(face: Face): void;
  setMenu(menu: Entry[]): void;
  stop(): Promise<void>;
}

export type Status = Omit<Health, "part">;

export interface BackendOptions {
  home: string;
  face: Face;
  menu: Entry[];
  onCommand(command: MenuCommand): void;
  onStatus(status: Status): void;
}
