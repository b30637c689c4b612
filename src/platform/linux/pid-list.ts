import { readFileSync } from "node:fs";
import { listFolder } from "../../system/files.ts";

/** No pid is given out again before the series wraps, and a wrap brings a listing at once. */
const RELIST_MS = 10 * 60_000;

/**
 * The pids in use. Listing /proc takes 10 ms among 5,000 processes. Linux gives pids out in order
 * and tells the last, so between listings only the pids given out since are tried.
 */
export class PidList {
  private pids = new Set<number>();
  private listedAt = Number.NEGATIVE_INFINITY;
  /** A pid is given out a moment before its process shows, so each is tried at two updates. */
  private triedTwiceUpTo = 0;
  private triedUpTo = 0;

  /** `reissued` is told which pids may be another process's since the last call. */
  constructor(private readonly reissued: (pids: number[]) => void = () => {}) {}

  /** Exactly the processes of this moment. The last list stands if /proc cannot be read. */
  relist(): ReadonlySet<number> {
    const last = lastPidGivenOut();
    const listed = listFolder("/proc").map(Number).filter(Boolean);
    if (listed.length === 0) return this.pids;
    this.pids = new Set(listed);
    this.listedAt = performance.now();
    this.triedTwiceUpTo = Math.max(0, last - 10);
    this.advanceTo(last);
    return this.pids;
  }

  /** Every process, and perhaps some that have ended since the last listing. */
  update(): ReadonlySet<number> {
    const last = lastPidGivenOut();
    const isInOrder = last > 0 && last >= this.triedUpTo;
    const isCheaper = last - this.triedTwiceUpTo < this.pids.size / 10;
    if (!isInOrder || !isCheaper || performance.now() - this.listedAt > RELIST_MS)
      return this.relist();
    for (let pid = this.triedTwiceUpTo + 1; pid <= last; pid++)
      if (isProcess(pid)) this.pids.add(pid);
    this.triedTwiceUpTo = this.triedUpTo;
    this.advanceTo(last);
    return this.pids;
  }

  private advanceTo(last: number): void {
    const before = this.triedUpTo;
    this.triedUpTo = last;
    const hasWrapped = last < before;
    const areFew = !hasWrapped && last - before < this.pids.size;
    const wasGivenOut = (pid: number): boolean =>
      hasWrapped ? pid > before || pid <= last : pid > before && pid <= last;
    if (areFew) this.reissued(Array.from({ length: last - before }, (_, index) => last - index));
    else this.reissued([...this.pids].filter(wasGivenOut));
  }

  drop(endedPid: number): void {
    this.pids.delete(endedPid);
  }
}

/** 0 where the system does not tell. */
function lastPidGivenOut(): number {
  return Number(read("/proc/loadavg").split(" ")[4]) || 0;
}

/** Threads take their ids from the same series. */
function isProcess(pid: number): boolean {
  return read(`/proc/${pid}/status`).includes(`\nTgid:\t${pid}\n`);
}

function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
