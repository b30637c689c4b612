// The process table through sysctl and libproc. Offsets are those of xnu 11417 on 64 bits.
import { dlopen } from "bun:ffi";
import { statSync } from "node:fs";
import { areTaken, type ProcessInfo, type ProcessTable } from "../../system/processes.ts";
import { holderOfPort } from "./lsof.ts";

const LIB_SYSTEM = "/usr/lib/libSystem.B.dylib";

/** The names by which sysctl knows each question. */
const QUESTIONS = {
  allProcesses: [1, 14, 0],
  oneProcess: [1, 14, 1],
  arguments: [1, 49],
  argumentLimit: [1, 8],
};
/** struct kinfo_proc: its size, and where its fields are. */
const RECORD = {
  size: 648,
  start: 0,
  state: 36,
  pid: 40,
  name: 243,
  user: 420,
  parent: 560,
  tty: 572,
};
/** struct proc_vnodepathinfo, which proc_pidinfo fills for flavour 9. */
const FOLDERS = { flavour: 9, size: 2352, current: 152 };
const STOPPED = 4;
const ZOMBIE = 5;
const NO_DEVICE = -1;
const CHARACTER_DEVICE = 0o020000;
/** Room for the processes that start between asking for the table's size and reading it. */
const SPARE_RECORDS = 128;

/** Asks the kernel again at each question. Throws if it misreads Beckon's own process. */
export function nativeProcesses(library: string = LIB_SYSTEM): ProcessTable {
  const system = dlopen(library, {
    sysctl: { args: ["ptr", "u32", "ptr", "ptr", "ptr", "u64"], returns: "i32" },
    proc_pidinfo: { args: ["i32", "i32", "u64", "ptr", "i32"], returns: "i32" },
    getsid: { args: ["i32"], returns: "i32" },
    devname: { args: ["i32", "u16"], returns: "cstring" },
  }).symbols;
  const ttys = new Map<number, string>();
  const oneRecord = Buffer.alloc(RECORD.size);

  /** The length of the answer, or 0 for a refusal. With no buffer, only the length is asked. */
  function sysctl(question: number[], answer: Buffer | null): number {
    const length = new BigUint64Array([BigInt(answer?.length ?? 0)]);
    const failed = system.sysctl(
      new Int32Array(question),
      question.length,
      answer,
      length,
      null,
      0,
    );
    return failed ? 0 : Number(length[0]);
  }

  const limit = Buffer.alloc(4);
  sysctl(QUESTIONS.argumentLimit, limit);
  const argumentSpace = Buffer.alloc(limit.readUInt32LE());

  function recordOf(pid: number): Buffer | undefined {
    const length = sysctl([...QUESTIONS.oneProcess, pid], oneRecord);
    // The pid is compared too, since sysctl takes only its low 32 bits.
    const isFound = length === RECORD.size && pidOf(oneRecord) === pid;
    return isFound && isLiving(oneRecord) ? oneRecord : undefined;
  }

  function allRecords(): Buffer[] {
    const table = Buffer.alloc(sysctl(QUESTIONS.allProcesses, null) + SPARE_RECORDS * RECORD.size);
    const count = sysctl(QUESTIONS.allProcesses, table) / RECORD.size;
    const recordAt = (index: number) =>
      table.subarray(index * RECORD.size, (index + 1) * RECORD.size);
    return Array.from({ length: count }, (_, index) => recordAt(index)).filter(isLiving);
  }

  function infoOf(record: Buffer): ProcessInfo {
    const pid = pidOf(record);
    return {
      pid,
      parent: record.readInt32LE(RECORD.parent),
      start: startText(Number(record.readBigInt64LE(RECORD.start))),
      name: textAt(record, RECORD.name),
      tty: ttyOf(record.readInt32LE(RECORD.tty)),
      session: Math.max(0, system.getsid(pid)),
      ...(record.readInt8(RECORD.state) === STOPPED ? { stopped: true } : {}),
    };
  }

  /** devname searches /dev, which is slow, so its answers are kept. */
  function ttyOf(device: number): string | null {
    if (device === NO_DEVICE) return null;
    const name = ttys.get(device) ?? String(system.devname(device, CHARACTER_DEVICE) ?? "");
    if (!name.startsWith("tty")) return null;
    ttys.set(device, name);
    return `/dev/${name}`;
  }

  /** The answer is a count, the program's path, padding, the arguments and then the variables. */
  function startupOf(pid: number): { argv: string[]; variables: string[] } {
    const length = sysctl([...QUESTIONS.arguments, pid], argumentSpace);
    if (length <= 4) return { argv: [], variables: [] };
    const count = argumentSpace.readInt32LE();
    const text = argumentSpace.toString("utf8", 4, length);
    // Variables hold secrets, which must not stay in a buffer that lives for good.
    argumentSpace.fill(0, 0, length);
    const words = text.replace(/^[^\0]*\0+/, "").split("\0");
    // A program that sets its title leaves empty words in place of its arguments.
    const argv = words.slice(0, words.slice(0, count).findLastIndex(Boolean) + 1);
    return { argv, variables: words.slice(count) };
  }

  const table: ProcessTable = {
    refresh: async () => {},
    get(pid) {
      const record = recordOf(pid);
      return record && infoOf(record);
    },
    allExist: areTaken,
    pids: () => allRecords().map(pidOf),
    all: () => allRecords().map(infoOf),
    argv: (pid) => startupOf(pid).argv.map(copyOf),
    cwd(pid) {
      const folders = Buffer.alloc(FOLDERS.size);
      const length = system.proc_pidinfo(pid, FOLDERS.flavour, 0, folders, folders.length);
      return (length === FOLDERS.size && textAt(folders, FOLDERS.current)) || null;
    },
    env(pid, names) {
      const found: Record<string, string> = {};
      const { variables } = startupOf(pid);
      for (const name of names) {
        const entry = variables.find((variable) => variable.startsWith(`${name}=`));
        if (entry) found[name] = copyOf(entry.slice(name.length + 1));
      }
      return found;
    },
    holderOfPort,
  };

  const misread = misreadFact(table, recordOf(process.pid));
  if (misread) throw new Error(`sysctl misread Beckon's own ${misread}`);
  return table;
}

/** The first thing that the table says of this process and that Bun knows to be otherwise. */
function misreadFact(table: ProcessTable, record: Buffer | undefined): string | undefined {
  if (!record) return "process";
  const startMs = Number(record.readBigInt64LE(RECORD.start)) * 1000;
  const dayMs = 86_400_000;
  const checks: Record<string, () => boolean> = {
    user: () => record.readUInt32LE(RECORD.user) === process.geteuid?.(),
    parent: () => record.readInt32LE(RECORD.parent) === process.ppid,
    "start time": () => Math.abs(Date.now() - process.uptime() * 1000 - startMs) < dayMs,
    "place in the list": () => table.pids().includes(process.pid),
    arguments: () => table.argv(process.pid)[0] === process.argv0,
    // One folder can have several paths.
    folder: () => inodeOf(table.cwd(process.pid) ?? "") === inodeOf("."),
  };
  return Object.keys(checks).find((fact) => !checks[fact]?.());
}

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

function pidOf(record: Buffer): number {
  return record.readInt32LE(RECORD.pid);
}

/** Pid 0 is the kernel. */
function isLiving(record: Buffer): boolean {
  return pidOf(record) > 0 && record.readInt8(RECORD.state) !== ZOMBIE;
}

/** As `ps` prints it in UTC, such as "Fri Dec  4 07:05:09 2026", so that both tables agree. */
function startText(seconds: number): string {
  const [weekday, day, month, year, time] = new Date(seconds * 1000).toUTCString().split(/,? /);
  return `${weekday} ${month} ${day?.replace(/^0/, " ")} ${time} ${year}`;
}

function textAt(buffer: Buffer, offset: number): string {
  return buffer.toString("utf8", offset, buffer.indexOf(0, offset));
}

/** A slice of a string keeps the whole string alive, and with it every variable. */
function copyOf(slice: string): string {
  return Buffer.from(slice).toString();
}
