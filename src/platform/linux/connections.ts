import { readFileSync } from "node:fs";

const ESTABLISHED = "01";

/** Whether the connection from `peer` to a port of 127.0.0.1 was opened by this user. */
export function isOwnConnection(peer: { address: string; port: number }, port: number): boolean {
  const [from, to] = [spell(peer.address, peer.port), spell("127.0.0.1", port)];
  return readFileSync("/proc/net/tcp", "utf8")
    .split("\n")
    .some((line) => {
      const [, local, remote, state, , , , uid] = line.trim().split(/\s+/);
      // A socket that has been closed is listed as root's.
      const isOpen = local === from && remote === to && state === ESTABLISHED;
      return isOpen && Number(uid) === process.getuid?.();
    });
}

/** As the kernel prints it on a little-endian machine: 127.0.0.1 and 80 are "0100007F:0050". */
function spell(address: string, port: number): string {
  const bytes = Uint8Array.from(address.split(".").reverse(), Number);
  return `${bytes.toHex()}:${port.toString(16).padStart(4, "0")}`.toUpperCase();
}
