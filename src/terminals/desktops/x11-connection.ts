// The six requests that Beckon needs. The x11 package would add 3 MB to the idle watcher, and
// xdotool a program each second.
import { connect, type Socket } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { userHome } from "../../platform/paths.ts";
import { Failure } from "../../system/errors.ts";
import { readSmall } from "../../system/files.ts";

const COOKIE = "MIT-MAGIC-COOKIE-1";
const REMEDY =
  "Start Beckon from inside your desktop session, where DISPLAY and XAUTHORITY are set.";

/** A little-endian connection to an X server on this machine. It does not keep Beckon running. */
export class XConnection {
  /** The root window, once the server has let Beckon in. */
  readonly root: Promise<number>;
  closed = false;
  onEvent: (event: Buffer) => void = () => {};
  readonly #socket: Socket;
  readonly #waiting = new Map<number, (reply: Buffer | Error) => void>();
  #received = Buffer.alloc(0);
  #sequence = 0;
  #greeted = false;

  constructor(display: string) {
    const number = display.match(/^(?:unix)?:(\d+)/)?.[1];
    if (!number) throw new Failure(`The display ${display} is on another machine`, REMEDY);
    this.#socket = connect({ path: `/tmp/.X11-unix/X${number}` }).unref();
    this.#socket.on("data", (chunk: Buffer) => this.#receive(chunk));
    this.#socket.on("error", () => this.#close()).on("close", () => this.#close());
    const cookie = cookieFor(number);
    const name = cookie.length > 0 ? COOKIE : "";
    this.#socket.write(
      Buffer.concat([
        shorts(0x6c, 11, 0, name.length, cookie.length, 0),
        padded(name),
        padded(cookie),
      ]),
    );
    this.root = this.#reply(0).then((setup) => {
      if (setup[0] !== 1) throw new Failure("The X server refused Beckon", REMEDY);
      // The first screen, which begins with its root window, follows the vendor and the formats.
      const vendorBytes = (setup.readUInt16LE(24) + 3) & ~3;
      const formatBytes = 8 * setup.readUInt8(29);
      return setup.readUInt32LE(40 + vendorBytes + formatBytes);
    });
  }

  /** Sends a request that has no reply. */
  send(opcode: number, detail: number, ...parts: Buffer[]): void {
    const body = padded(Buffer.concat(parts));
    this.#sequence = (this.#sequence + 1) & 0xffff;
    // Requests that are made together go out in one write, which wakes the server once.
    if (this.#socket.writableCorked === 0) {
      this.#socket.cork();
      process.nextTick(() => this.#socket.uncork());
    }
    this.#socket.write(Buffer.concat([shorts(opcode | (detail << 8), 1 + body.length / 4), body]));
  }

  /** The reply; its first byte is 0 if the server answers with an error. */
  ask(opcode: number, detail: number, ...parts: Buffer[]): Promise<Buffer> {
    this.send(opcode, detail, ...parts);
    return this.#reply(this.#sequence);
  }

  #reply(sequence: number): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.#close(), this.closed ? 0 : 2000);
      this.#waiting.set(sequence, (reply) => {
        clearTimeout(timer);
        this.#waiting.delete(sequence);
        reply instanceof Error ? reject(reply) : resolve(reply);
      });
    });
  }

  #receive(chunk: Buffer): void {
    let data = Buffer.concat([this.#received, chunk]);
    while (data.length >= 8) {
      const size = this.#greeted ? messageSize(data) : 8 + 4 * data.readUInt16LE(6);
      if (data.length < size) break;
      // From 2 up, the first byte marks an event, which answers no request.
      const isEvent = this.#greeted && data.readUInt8(0) >= 2;
      const message = data.subarray(0, size);
      if (isEvent) this.onEvent(message);
      else this.#waiting.get(this.#greeted ? data.readUInt16LE(2) : 0)?.(message);
      this.#greeted = true;
      data = data.subarray(size);
    }
    this.#received = data;
  }

  #close(): void {
    this.closed = true;
    this.#socket.destroy();
    for (const settle of this.#waiting.values())
      settle(new Failure("The X server does not answer", REMEDY));
  }
}

export function shorts(...values: number[]): Buffer {
  return Buffer.from(Uint16Array.from(values).buffer);
}

export function longs(...values: number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer);
}

/** Errors and events have 32 bytes. A reply, whose first byte is 1, states how many more it has. */
function messageSize(data: Buffer): number {
  return data[0] === 1 ? 32 + 4 * data.readUInt32LE(4) : 32;
}

function padded(content: string | Buffer): Buffer {
  const bytes = Buffer.from(content);
  return Buffer.concat([bytes], (bytes.length + 3) & ~3);
}

/** The display's key. An entry of the file is a family, then four fields, each after its length. */
function cookieFor(number: string): Buffer {
  const file =
    readSmall(process.env.XAUTHORITY || join(userHome(), ".Xauthority")) ?? Buffer.alloc(0);
  let best: Buffer = Buffer.alloc(0);
  for (let at = 2; at < file.length; at += 2) {
    const field = () => {
      const start = at + 2;
      at = start + (start <= file.length ? file.readUInt16BE(at) : 0);
      return file.subarray(start, at);
    };
    const [host, display, kind, key] = [`${field()}`, `${field()}`, `${field()}`, field()];
    if (kind !== COOKIE || (display !== "" && display !== number)) continue;
    // A shared home holds the keys of other hosts too, and this one may have been renamed.
    if (host === hostname() || best.length === 0) best = key;
  }
  return best;
}
