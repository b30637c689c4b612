import { connect, type Socket } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Callback, Client, Setup } from "x11";
// An import of the package's index would also load its X server and its table of key names.
import { createClient } from "x11/lib/xcore.js";
import { userHome } from "../../platform/paths.ts";
import { Failure } from "../../system/errors.ts";
import { readSmall } from "../../system/files.ts";

const COOKIE = "MIT-MAGIC-COOKIE-1";
const REPLY_MS = 2000;
const REMEDY =
  "Start Beckon from inside your desktop session, where DISPLAY and XAUTHORITY are set.";

/** A connection to an X server on this machine. It does not keep Beckon running. */
export class XConnection {
  readonly client: Client;
  /** The root window, once the server has let Beckon in. */
  readonly root: Promise<number>;
  readonly #socket: Socket;
  readonly #waiting = new Set<(failure: Failure) => void>();

  constructor(display: string) {
    const number = display.match(/^(?:unix)?:(\d+)/)?.[1];
    if (!number) throw new Failure(`The display ${display} is on another machine`, REMEDY);
    this.#socket = connect({ path: `/tmp/.X11-unix/X${number}` }).unref();
    this.#socket.on("close", () => this.#close());
    const data = cookieFor(number).toString("latin1");
    const auth = { name: data ? COOKIE : "", data };
    this.client = createClient({ display, stream: this.#socket, auth });
    // A request about a window that has just closed is answered with an error.
    this.client.on("error", () => {});
    this.root = this.ask<Setup>((done) => {
      this.client.once("connect", (setup) => done(null, setup));
      this.client.once("error", done);
    }).then((setup) => {
      if (!setup) throw this.#close("The X server refused Beckon");
      // The package shares this cache among connections, though each server numbers its own atoms.
      this.client.atoms = {};
      return setup.screen[0].root;
    });
  }

  get closed(): boolean {
    return this.#socket.destroyed;
  }

  /** The reply, or undefined if the server answers with an error. */
  ask<T>(request: (done: Callback<T>) => void): Promise<T | undefined> {
    const { promise, resolve, reject } = Promise.withResolvers<T | undefined>();
    const timer = setTimeout(() => this.#close(), this.closed ? 0 : REPLY_MS);
    this.#waiting.add(reject);
    request((_error, reply) => {
      if (!this.closed) resolve(reply);
    });
    return promise.finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(reject);
    });
  }

  #close(cause = "The X server does not answer"): Failure {
    const failure = new Failure(cause, REMEDY);
    this.#socket.destroy();
    for (const reject of this.#waiting) reject(failure);
    return failure;
  }
}

/**
 * The display's key. The package's own reader throws where nobody can catch it if the file cannot
 * be read. An entry of the file is a family, then four fields, each after its length.
 */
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
