// GNOME keeps the pointer busy until an activation token is used. A program with no window can end
// that only through Wayland, by the request that GTK sends when an application has started.
import { createConnection } from "node:net";
import { endianness } from "node:os";
import { resolve } from "node:path";

// The ids of our three objects, and the numbers of requests, from wayland.xml and gtk-shell.xml.
const [DISPLAY, REGISTRY, GTK_SHELL] = [1, 2, 3];
const [GET_REGISTRY, BIND, SET_STARTUP_ID] = [1, 0, 1];
const INTERFACE = "gtk_shell1";
const LIMIT_MS = 2000;

/** If it fails, GNOME ends the wait by itself after 15 s. */
export function cancelToken(token: string): void {
  const { XDG_RUNTIME_DIR: folder, WAYLAND_DISPLAY: display } = process.env;
  if (!folder || !display) return;
  const socket = createConnection(resolve(folder, display));
  socket.on("error", () => {}).setTimeout(LIMIT_MS, () => socket.destroy());
  socket.write(request(DISPLAY, GET_REGISTRY, numbers(REGISTRY)));
  let events = Buffer.alloc(0);
  socket.on("data", function onEvents(chunk: Buffer) {
    events = Buffer.concat([events, chunk]);
    // The registry announces each interface by a number and then its name.
    const nameAt = events.indexOf(text(INTERFACE));
    if (nameAt < 0) return;
    socket.off("data", onEvents);
    const number = events[`readUInt32${endianness()}`](nameAt - 4);
    const version = 1;
    socket.write(
      request(REGISTRY, BIND, numbers(number), text(INTERFACE), numbers(version, GTK_SHELL)),
    );
    // A request can be lost if we hang up at once, so the time limit closes the socket.
    socket.write(request(GTK_SHELL, SET_STARTUP_ID, text(token)));
  });
}

function request(object: number, opcode: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const size = 8 + body.length;
  return Buffer.concat([numbers(object, (size << 16) | opcode), body]);
}

function numbers(...values: number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer);
}

/** Its length, its bytes and a zero, padded to whole numbers of four bytes. */
function text(value: string): Buffer {
  const bytes = Buffer.from(`${value}\0`);
  return Buffer.concat([numbers(bytes.length), bytes, Buffer.alloc(-bytes.length & 3)]);
}
