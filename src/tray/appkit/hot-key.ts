// Joins the shortcut to whichever menu-bar process runs now, since either can start first.
import { EventEmitter } from "node:events";
import type { CarbonKey } from "./protocol.ts";

class HotKey extends EventEmitter<{ changed: []; pressed: []; answered: [status: number] }> {
  wanted: CarbonKey | null = null;

  want(key: CarbonKey | null): void {
    this.wanted = key;
    this.emit("changed");
  }
}

export const hotKey = new HotKey();
