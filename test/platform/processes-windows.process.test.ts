import { describe, expect, it, vi } from "vitest";
import { windowsProcesses } from "../../src/platform/windows/processes.ts";
import { stage } from "../terminals/staged.ts";

const system = vi.hoisted(() => ({ open: 0, processes: [] }));
vi.mock(
  "../../src/system/run.ts",
  async () => (await import("../terminals/staged-run.ts")).stagedRun,
);
vi.mock("../../src/platform/windows/kernel32.ts", () => {
  const of = (handle) => system.processes.find(({ pid }) => pid === Number(handle));
  let next = 0;
  function fill(_, entry) {
    const process = system.processes[next++];
    if (!process || entry.readUInt32LE(0) !== 568) return 0;
    entry.writeUInt32LE(process.pid, 8);
    entry.writeUInt32LE(process.parent, 32);
    return entry.write(`${process.name}\0`, 44, "utf16le");
  }
  const kernel32 = {
    CreateToolhelp32Snapshot: () => BigInt(++system.open),
    Process32FirstW(handle, entry) {
      next = 0;
      return fill(handle, entry);
    },
    Process32NextW: fill,
    OpenProcess: (_access, _inherit, pid) => (of(pid)?.start ? ++system.open && BigInt(pid) : 0n),
    GetProcessTimes: (handle, created) => created.fill(of(handle).start),
    CloseHandle: () => system.open--,
    NtQueryInformationProcess(handle, kind, reply) {
      reply.writeUInt16LE(reply.write(of(handle).line, 16, "utf16le"));
      return kind === 60 ? 0 : -1;
    },
  };
  return { kernel32 };
});

describe("the process table of Windows", () => {
  it("reads names and start times, disowns a parent whose pid was reused, and closes its handles", async () => {
    system.processes = [
      { pid: 4, parent: 0, name: "System" },
      { pid: 8, parent: 12, name: "WindowsTerminal.exe", start: 134000000000000001n },
      { pid: 12, parent: 8, name: "pwsh.EXE", start: 134000000000000002n },
    ];
    const table = windowsProcesses();
    await table.refresh();
    expect([system.open, ...table.all()]).toEqual([
      0,
      {
        pid: 8,
        parent: 0,
        name: "WindowsTerminal",
        start: "134000000000000001",
        tty: null,
        session: 0,
      },
      { pid: 12, parent: 8, name: "pwsh", start: "134000000000000002", tty: null, session: 0 },
    ]);
  });

  it.each([
    [
      String.raw`"C:\Program Files\node.exe"  C:\a\cli.js -p "é $(x)"`,
      [String.raw`C:\Program Files\node.exe`, String.raw`C:\a\cli.js`, "-p", "é $(x)"],
    ],
    [
      String.raw`a "say \"hi\"" "C:\dir\\" "" \\host\x"y z"`,
      ["a", 'say "hi"', "C:\\dir\\", "", String.raw`\\host\xy z`],
    ],
  ])("splits the command line %s", async (line, words) => {
    system.processes = [{ pid: 8, parent: 0, name: "node.exe", start: 1n, line }];
    const table = windowsProcesses();
    await table.refresh();
    expect([table.argv(8), table.argv(9)]).toEqual([words, []]);
  });

  it("finds who holds a port, in any language", async () => {
    const listing =
      "  TCP    127.0.0.1:50000  127.0.0.1:4096  HERGESTELLT  8\r\n  TCP    [::1]:4096  [::]:0  ABHÖREN  12\r\n  UDP  0.0.0.0:4096  *:*   8\r\n";
    stage({ platform: "win32" }, (command) => (command === "netstat -ano" ? listing : undefined));
    expect(await windowsProcesses().holderOfPort(4096, [8, 12])).toBe(12);
  });
});
