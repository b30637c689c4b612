import { areTaken, type ProcessInfo, type ProcessTable } from "../system/processes.ts";

/**
 * The part of a table that is a copy of what `read` last gave. If `read` gives null, the old copy
 * stays.
 */
export function copiedProcesses(
  read: () => Promise<ProcessInfo[] | null>,
): Pick<ProcessTable, "refresh" | "get" | "allExist" | "pids" | "all"> {
  let copy = new Map<number, ProcessInfo>();
  let reading: Promise<void> | undefined;

  function renew(): Promise<void> {
    reading ??= read()
      .catch(() => null)
      .then((listed) => {
        if (listed) copy = new Map(listed.map((info) => [info.pid, info]));
        reading = undefined;
      });
    return reading;
  }

  function get(pid: number): ProcessInfo | undefined {
    if (copy.has(pid) && !areTaken([pid])) copy.delete(pid);
    return copy.get(pid);
  }

  return {
    async refresh(pid) {
      if (pid === undefined) return renew();
      // A reading that is under way may have begun before the process did.
      if (!get(pid)) await reading;
      if (!get(pid) && areTaken([pid])) await renew();
    },
    get,
    allExist: areTaken,
    pids: () => [...copy.keys()],
    all: () => [...copy.values()],
  };
}
