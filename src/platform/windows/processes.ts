import type { ProcessInfo, ProcessTable } from "../../system/processes.ts";
import { run } from "../../system/run.ts";
import { copiedProcesses } from "../processes-copy.ts";
import type { Kernel32 } from "./kernel32.ts";

const SNAPSHOT_PROCESSES = 2;
const QUERY_LIMITED = 0x1000;
const READ_MEMORY = 0x10;
const BASIC_INFORMATION = 0;
const COMMAND_LINE = 60;
/** On 64-bit Windows: from the basic information to the PEB, its parameters, and their folder. */
const TO_FOLDER = { basicSize: 48, peb: 8, parameters: 0x20, folder: 0x38 };
/** PROCESSENTRY32W on 64-bit Windows: its size, and where its fields are. */
const ENTRY = { size: 568, pid: 8, parent: 32, name: 44 };

/**
 * Asks the system directly, since a PowerShell every five seconds would cost more than all else
 * that Beckon does.
 * Names come without ".exe". Another process's variables are unknown. Its folder is read from its
 * memory, which is asked only of agents.
 */
export function windowsProcesses(): ProcessTable {
  let api: Kernel32 | undefined;
  const copy = copiedProcesses(async () => {
    api ??= (await import("./kernel32.ts")).kernel32;
    return snapshot(api);
  });
  return {
    ...copy,
    argv: (pid) => splitCommandLine((api && commandLine(api, pid)) ?? ""),
    cwd: (pid) => (api && folderOf(api, pid)) ?? null,
    env: () => ({}),
    async holderOfPort(port, candidates) {
      // The state's word is translated, so only the local address and the last column are read.
      const rows = [
        ...(await run(["netstat", "-ano"])).stdout.matchAll(/^ *TCP +\S+:(\d+) .* (\d+)\s*$/gm),
      ];
      return (
        candidates.find((pid) =>
          rows.some((row) => Number(row[1]) === port && Number(row[2]) === pid),
        ) ?? null
      );
    },
  };
}

function snapshot(api: Kernel32): ProcessInfo[] | null {
  const handle = api.CreateToolhelp32Snapshot(SNAPSHOT_PROCESSES, 0);
  if (handle === -1n) return null;
  const entry = Buffer.alloc(ENTRY.size);
  entry.writeUInt32LE(ENTRY.size);
  const all = new Map<number, ProcessInfo>();
  for (
    let more = api.Process32FirstW(handle, entry);
    more;
    more = api.Process32NextW(handle, entry)
  ) {
    const pid = entry.readUInt32LE(ENTRY.pid);
    const name = entry.toString("utf16le", ENTRY.name).replace(/(\.exe)?\0.*/is, "");
    const start = startOf(api, pid);
    if (start)
      all.set(pid, {
        pid,
        parent: entry.readUInt32LE(ENTRY.parent),
        start,
        name,
        tty: null,
        session: 0,
      });
  }
  api.CloseHandle(handle);
  // Windows keeps the pid of a parent that has gone, and gives it out again: a younger "parent" is
  // a stranger.
  const younger = (info: ProcessInfo) =>
    BigInt(all.get(info.parent)?.start ?? 0) > BigInt(info.start);
  return [...all.values()].map((info) => (younger(info) ? { ...info, parent: 0 } : info));
}

function startOf(api: Kernel32, pid: number): string | undefined {
  const [created, unused] = [new BigUint64Array(1), new BigUint64Array(1)];
  return opened(api, pid, (handle) =>
    api.GetProcessTimes(handle, created, unused, unused, unused) ? `${created[0]}` : undefined,
  );
}

function commandLine(api: Kernel32, pid: number): string | undefined {
  // A UNICODE_STRING of 16 bytes that begins with the length, then the text, which has at most
  // 32,767 letters.
  const reply = Buffer.alloc(16 + 65_536);
  const told = opened(
    api,
    pid,
    (handle) =>
      api.NtQueryInformationProcess(handle, COMMAND_LINE, reply, reply.length, null) === 0,
  );
  return told ? reply.toString("utf16le", 16, 16 + reply.readUInt16LE(0)) : undefined;
}

function folderOf(api: Kernel32, pid: number): string | undefined {
  const readFolder = (handle: bigint): string | undefined => {
    const read = (address: bigint | undefined, offset: number, size: number) => {
      const bytes = Buffer.alloc(size);
      const isRead =
        address &&
        size > 0 &&
        api.ReadProcessMemory(handle, address + BigInt(offset), bytes, size, null);
      return isRead ? bytes : undefined;
    };
    const basic = Buffer.alloc(TO_FOLDER.basicSize);
    api.NtQueryInformationProcess(handle, BASIC_INFORMATION, basic, basic.length, null);
    const parameters = read(basic.readBigUInt64LE(TO_FOLDER.peb), TO_FOLDER.parameters, 8);
    // A UNICODE_STRING: the length, and at 8 the address of the text.
    const text = read(parameters?.readBigUInt64LE(), TO_FOLDER.folder, 16);
    return text && read(text.readBigUInt64LE(8), 0, text.readUInt16LE(0))?.toString("utf16le");
  };
  // It ends in a backslash, which only a drive's root keeps.
  return opened(api, pid, readFolder, READ_MEMORY)?.replace(/(?<!:)\\$/, "");
}

/** Undefined for a process that has gone or is closed to the user. */
function opened<T>(
  api: Kernel32,
  pid: number,
  ask: (handle: bigint) => T,
  moreAccess = 0,
): T | undefined {
  const handle = api.OpenProcess(QUERY_LIMITED | moreAccess, 0, pid);
  if (!handle) return undefined;
  const answer = ask(handle);
  api.CloseHandle(handle);
  return answer;
}

/** By the C runtime's rules: quotes group, and backslashes count only before a quote. */
function splitCommandLine(line: string): string[] {
  const words = line.match(/(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*"?|[^\s"])+/g) ?? [];
  const unquote = (_: string, slashes: string) =>
    "\\".repeat(slashes.length >> 1) + (slashes.length % 2 ? '"' : "");
  return words.map((word) => word.replace(/(\\*)"/g, unquote));
}
