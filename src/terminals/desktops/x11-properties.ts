import { markChanged } from "../changes.ts";
import { longs, type XConnection } from "./x11-connection.ts";

const [CHANGE_WINDOW_ATTRIBUTES, GET_PROPERTY] = [2, 20];
const EVENT_MASK = 0x800;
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
    x.onEvent = (event) => this.#forget(event.readUInt32LE(4));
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
    const reply = await this.x.ask(GET_PROPERTY, 0, longs(window, atom, 0, 0, MAX_WORDS));
    const isError = reply[0] === 0;
    if (!isError) return reply.subarray(32, 32 + (reply.readUInt32LE(16) * reply.readUInt8(1)) / 8);
    // No event will come for a window that is gone, and a later window may get its id.
    this.#forget(window);
    return Buffer.alloc(0);
  }

  #forget(window: number): void {
    if (!this.#byWindow.delete(window)) return;
    this.#subscribe(window, NO_EVENTS);
    markChanged();
  }

  #subscribe(window: number, events: number): void {
    this.x.send(CHANGE_WINDOW_ATTRIBUTES, 0, longs(window, EVENT_MASK, events));
  }
}
