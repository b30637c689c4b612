import { keepOnly, type ProcessInfo, type ProcessTable, SETTLE_MS } from "../system/processes.ts";

/** After a pause this long, a pid may be another process's. */
const KEEP_MS = 60_000;

interface Memory {
  searchedAt: number;
  /** When each pid that did not match was first read. Null once it is no longer read. */
  others: Map<number, number | null>;
}

/**
 * Makes a search that is cheap to repeat. Reading 5,000 processes takes 100 ms, so one that has
 * gone on failing the test, or that the table knows to fail it, is not read again.
 */
export function repeatedSearch(
  test: (info: ProcessInfo) => boolean,
): (table: ProcessTable) => ProcessInfo[] {
  const memories = new WeakMap<ProcessTable, Memory>();
  return (table) => {
    const now = Date.now();
    const last = memories.get(table);
    const isRecent = last && Math.abs(now - last.searchedAt) < KEEP_MS;
    const others: Memory["others"] = isRecent ? last.others : new Map();
    const pids = table.pids();
    const found: ProcessInfo[] = [];
    for (const pid of pids) {
      const firstReadAt = others.get(pid);
      if (firstReadAt === null) continue;
      const settled = table.settled?.(pid);
      if (settled && !test(settled)) {
        others.set(pid, null);
        continue;
      }
      const info = table.get(pid);
      if (info && test(info)) {
        found.push(info);
        others.delete(pid);
      } else if (firstReadAt === undefined) others.set(pid, now);
      else if (now - firstReadAt > SETTLE_MS) others.set(pid, null);
    }
    const someHaveEnded = others.size + found.length > pids.length;
    if (someHaveEnded) keepOnly(others, pids);
    memories.set(table, { searchedAt: now, others });
    return found;
  };
}

/** The processes that have a terminal. */
export const onTerminals = repeatedSearch(({ tty }) => tty !== null);
