import * as fs from "node:fs";
import { dirname, join } from "node:path";

export interface Link {
  send(message: object): void;
  close(): void;
}

export interface LinkEvents {
  opened(): void;
  message(text: string): void;
  /** Also when it never opened. */
  closed(): void;
}

/** In an address, Bun takes no other character as it is, and decodes none (1.5.0). */
const FITS_IN_ADDRESS = /^[\w./-]+$/;

/** A WebSocket over a Unix socket. */
export function connectSocket(path: string, events: LinkEvents): Link {
  const alias = FITS_IN_ADDRESS.test(path) ? undefined : aliasOf(path);
  const removeAlias = (): void => {
    if (alias) fs.rmSync(dirname(alias), { recursive: true, force: true });
  };
  const socket = new WebSocket(`ws+unix://${alias ?? path}`);
  socket.addEventListener("open", removeAlias);
  socket.addEventListener("close", removeAlias);
  socket.onopen = () => events.opened();
  socket.onmessage = ({ data }) => events.message(String(data));
  socket.onclose = () => events.closed();
  return {
    send(message) {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
    },
    close() {
      socket.onclose = null;
      socket.close();
    },
  };
}

/** A link in a private folder. TMPDIR can hold the same characters, so it is not used. */
function aliasOf(path: string): string | undefined {
  if (!path.startsWith("/")) return undefined;
  const alias = join(fs.mkdtempSync("/tmp/beckon-"), "socket");
  fs.symlinkSync(path, alias);
  return alias;
}
