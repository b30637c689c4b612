import * as fs from "node:fs";
import { codeOf } from "../../system/errors.ts";
import { listFolder } from "../../system/files.ts";
import {
  areTaken,
  keepOnly,
  type ProcessInfo,
  type ProcessTable,
  SETTLE_MS,
} from "../../system/processes.ts";
import { PidList } from "./pid-list.ts";

/** What reading a process's file gives when the process has ended, or is hidden from this user. */
const NO_SUCH_PROCESS = ["ENOENT", "ESRCH", "EACCES", "EPERM"];

interface Reading {
  info: ProcessInfo;
  /** Since when it has had this name and terminal. */
  sameSince: number;
  at: number;
}

/**
 * Reads /proc again at each question. Where that fails, as when no descriptors are left, the last
 * answer stands for as long as the pid is taken: an error is no death.
 */
export function linuxProcesses(): ProcessTable {
  const lastRead = new Map<number, Reading>();
  let reissues = 0;
  const pidList = new PidList((reissued) => {
    for (const reading of reissued.flatMap((pid) => lastRead.get(pid) ?? [])) {
      reading.sameSince = reading.at;
      reissues++;
    }
  });

  function get(pid: number): ProcessInfo | undefined {
    try {
      const info = parseStat(pid, readStat(pid));
      if (info) remember(info);
      return info;
    } catch (error) {
      const hasEnded = NO_SUCH_PROCESS.includes(codeOf(error) ?? "") || !areTaken([pid]);
      if (!hasEnded) return lastRead.get(pid)?.info;
      pidList.drop(pid);
      return undefined;
    }
  }

  function remember(info: ProcessInfo): void {
    const at = performance.now();
    const last = lastRead.get(info.pid);
    const isSame =
      last?.info.start === info.start && last.info.name === info.name && last.info.tty === info.tty;
    lastRead.set(info.pid, { info, sameSince: isSame ? last.sameSince : at, at });
  }

  function listed(present: ReadonlySet<number>): number[] {
    const pids = [...present];
    if (lastRead.size > pids.length) keepOnly(lastRead, pids);
    return pids;
  }

  return {
    refresh: async () => {},
    get,
    allExist: areTaken,
    pids: () => listed(pidList.update()),
    settled(pid) {
      const last = lastRead.get(pid);
      return last && last.at - last.sameSince > SETTLE_MS ? last.info : undefined;
    },
    reissues: () => reissues,
    all: () => listed(pidList.relist()).flatMap((pid) => get(pid) ?? []),
    argv(pid) {
      const [user] = statusNumbers(pid, "Uid");
      if (user !== process.getuid?.()) return [];
      return read(`/proc/${pid}/cmdline`).replace(/\0+$/, "").split("\0");
    },
    innerPids: (pid) => statusNumbers(pid, "NSpid").slice(1),
    cwd: (pid) => link(`/proc/${pid}/cwd`),
    env(pid, names) {
      const found: Record<string, string> = {};
      for (const entry of read(`/proc/${pid}/environ`).split("\0")) {
        const name = entry.slice(0, entry.indexOf("="));
        if (names.includes(name)) found[name] = entry.slice(name.length + 1);
      }
      return found;
    },
    async holderOfPort(port, candidates) {
      const suffix = `:${port.toString(16).toUpperCase().padStart(4, "0")}`;
      const rows = `${read("/proc/net/tcp")}${read("/proc/net/tcp6")}`
        .split("\n")
        .map((row) => row.trim().split(/\s+/));
      const sockets = new Set(
        rows.filter((row) => row[1]?.endsWith(suffix)).map((row) => `socket:[${row[9]}]`),
      );
      const holds = (pid: number) =>
        listFolder(`/proc/${pid}/fd`).some((fd) =>
          sockets.has(link(`/proc/${pid}/fd/${fd}`) ?? ""),
        );
      return (sockets.size > 0 && candidates.find(holds)) || null;
    },
  };
}

const scratch = Buffer.alloc(1024);

function readStat(pid: number): string {
  const fd = fs.openSync(`/proc/${pid}/stat`, "r");
  try {
    return scratch.toString("utf8", 0, fs.readSync(fd, scratch, 0, scratch.length, 0));
  } finally {
    fs.closeSync(fd);
  }
}

function parseStat(pid: number, stat: string): ProcessInfo | undefined {
  // The name stands in brackets and may hold brackets and spaces itself.
  const end = stat.lastIndexOf(")");
  const fields = stat.slice(end + 2).split(" ", 20);
  const start = fields[19];
  if (!start || fields[0] === "Z" || fields[0] === "X") return undefined;
  const name = stat.slice(stat.indexOf("(") + 1, end);
  return {
    pid,
    parent: Number(fields[1]),
    start,
    name,
    tty: ttyPath(Number(fields[4])),
    session: Number(fields[3]),
    stopped: fields[0] === "T",
  };
}

function statusNumbers(pid: number, field: string): number[] {
  const line = new RegExp(`^${field}:(.*)`, "m").exec(read(`/proc/${pid}/status`))?.[1];
  return line?.match(/\d+/g)?.map(Number) ?? [];
}

function ttyPath(device: number): string | null {
  const major = (device >> 8) & 0xfff;
  const minor = (device & 0xff) | ((device >> 12) & 0xfff00);
  if (major >= 136 && major <= 143) return `/dev/pts/${(major - 136) * 256 + minor}`;
  return major === 4 ? `/dev/tty${minor}` : null;
}

function read(path: string): string {
  try {
    return fs.readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function link(path: string): string | null {
  try {
    return fs.readlinkSync(path);
  } catch {
    return null;
  }
}
