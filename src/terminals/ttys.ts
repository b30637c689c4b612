import { statSync } from "node:fs";
import { platform } from "../platform/current.ts";
import { listFolder } from "../system/files.ts";
import { lineage, type ProcessTable, SETTLE_MS } from "../system/processes.ts";
import { onTerminals } from "../watch/process-search.ts";

/** A terminal device in use. */
export interface HeldTty {
  tty: string;
  /** The outermost process on it, usually the shell. */
  pid: number;
  /** That process's ancestors. */
  ancestors: readonly number[];
}

interface Scan {
  names: string;
  /** A closed device's name is given to the next, so only its time of creation tells them apart. */
  createdAt: string;
  checkedAt: number;
  held: HeldTty[];
}

const scans = new WeakMap<ProcessTable, Scan>();

/**
 * A scan costs more than the rest of a presence check, so it is kept until the devices change. A
 * device that has been replaced under its name may go unnoticed for `maxAgeMs`, and so may any
 * change on a system that has no folder of them.
 */
export function heldTtys(table: ProcessTable, maxAgeMs = 0): HeldTty[] {
  const devices = platform.name === "linux" ? listFolder("/dev/pts") : [];
  const names = devices.join();
  const checkedAt = performance.now();
  const last = scans.get(table);
  if (last?.names === names && checkedAt - last.checkedAt < maxAgeMs) return last.held;
  const ctimes = devices.map((name) => (name === "ptmx" ? 0 : times(`/dev/pts/${name}`).ctimeMs));
  const createdAt = ctimes.join();
  const held = devices.length > 0 && last?.createdAt === createdAt ? last.held : scan(table);
  // A device exists a moment before its shell does.
  const settled = ctimes.every((time) => Date.now() - time > SETTLE_MS);
  if (settled) scans.set(table, { names, createdAt, checkedAt, held });
  else scans.delete(table);
  return held;
}

/** The time since input was last read from a device. Linux rounds it up by as much as 8 s. */
export function sinceKeyMs(tty: string | null): number {
  return tty ? Date.now() - times(tty).atimeMs : Number.POSITIVE_INFINITY;
}

function scan(table: ProcessTable): HeldTty[] {
  const all = onTerminals(table);
  const byPid = new Map(all.map((info) => [info.pid, info]));
  const held = new Map<string, HeldTty>();
  for (const { pid, parent, tty, session } of all) {
    if (!tty || byPid.get(parent)?.tty === tty) continue;
    // An orphan on the device looks outermost too, but the terminal started the session's leader.
    if (held.has(tty) && session !== pid) continue;
    held.set(tty, { tty, pid, ancestors: lineage(table, parent).map((info) => info.pid) });
  }
  return [...held.values()];
}

function times(device: string): { atimeMs: number; ctimeMs: number } {
  try {
    return statSync(device);
  } catch {
    return { atimeMs: 0, ctimeMs: 0 };
  }
}
