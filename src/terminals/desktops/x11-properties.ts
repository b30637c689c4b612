import { markChanged } from "../changes.ts";
import type { XConnection } from "./x11-connection.ts";

/** PropertyChange, and StructureNotify for the window's end. */
const CHANGES = 0x420000;
const NO_EVENTS = 0;
const MAX_WORDS = 4096;

/**
 * Windows' properties, kept until the server tells of a change. The first event ends a window's
 * subscription, so a spinner in a title wakes Beckon no more often than Beckon asks.
 */
export class WindowProperties {
  readonly #byWindow = new Map<number, Map<number, Promise<Buffer>>>();

  constructor(private readonly x: XConnection) {
    // Each kind of event names the window that was subscribed to at this offset.
    x.client.on("event", ({ rawData }) => this.#forget(rawData.readUInt32LE(4)));
  }

  /** Empty for a property that is not set, and for a window that has just closed. */
  read(window: number, atom: number): Promise<Buffer> {
    const known = this.#byWindow.getOrInsertComputed(window, () => {
      this.#subscribe(window, CHANGES);
      return new Map();
    });
    return known.getOrInsertComputed(atom, () => this.#ask(window, atom));
  }

  async #ask(window: number, atom: number): Promise<Buffer> {
    const reply = await this.x.ask<{ data: Buffer }>((done) =>
      this.x.client.GetProperty(0, window, atom, 0, 0, MAX_WORDS, done),
    );
    if (reply) return reply.data;
    // No event will come for a window that is gone, and a later window may get its id.
    this.#forget(window);
    return Buffer.alloc(0);
  }

  #forget(window: number): void {
    if (!this.#byWindow.delete(window)) return;
    this.#subscribe(window, NO_EVENTS);
    markChanged();
  }

  #subscribe(window: number, eventMask: number): void {
    this.x.client.ChangeWindowAttributes(window, { eventMask });
  }
}
