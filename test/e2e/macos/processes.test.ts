// The macOS process table: against the kernel on a Mac, and against a stand-in on Linux.
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { recognize } from "../../../src/agents/recognize.ts";
import { idleMs } from "../../../src/platform/macos/idle.ts";
import { macosProcesses } from "../../../src/platform/macos/processes.ts";
import { describeWith } from "../../support/needs.ts";
import { buildLibSystem } from "./stand-ins.ts";

const isMac = process.platform === "darwin";

describeWith(isMac ? {} : { gcc: "gcc", ps: "procps" }, "the native process table", () => {
  let folder;
  let library;
  let table;

  beforeAll(() => {
    folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "beckon-é ")));
    library = isMac ? undefined : buildLibSystem(folder);
    table = macosProcesses(library);
  });
  afterAll(() => fs.rmSync(folder, { recursive: true }));

  /** Bun and not a system program, whose variables macOS withholds. */
  async function idler(args, options = {}) {
    const script = join(folder, "idle.js");
    fs.writeFileSync(script, "console.log(); setTimeout(() => {}, 60_000)");
    const child = spawn(process.execPath, [script, ...args], { cwd: folder, ...options });
    onTestFinished(() => child.kill("SIGKILL"));
    await new Promise((resolve) => child.stdout.once("data", resolve));
    return { child, script };
  }

  it("passes its own check", () => {
    expect(table.health).toMatchObject({ ok: true, detail: expect.stringContaining("sysctl") });
  });

  it("knows a process from its start to its end, with no refresh", async () => {
    const { child } = await idler([], { detached: true });
    const { pid } = child;
    const info = { pid, parent: process.pid, tty: null, session: pid };
    expect(table.get(pid)).toMatchObject({ ...info, name: expect.stringMatching(/^bun/) });
    expect(table.all()).toContainEqual(table.get(pid));
    child.kill("SIGSTOP");
    await vi.waitFor(() => expect(table.get(pid).stopped).toBe(true), 10_000);
    child.kill("SIGKILL");
    await new Promise((resolve) => child.once("exit", resolve));
    expect([table.get(pid), table.argv(pid), table.cwd(pid)]).toEqual([undefined, [], null]);
    expect(table.pids()).not.toContain(pid);
    expect([0, -1, 2 ** 32 + process.pid].map((other) => table.get(other))).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  it("gives the start time as `ps` does in UTC, which is what a status file holds", () => {
    const env = { PATH: process.env.PATH, TZ: "UTC", LC_ALL: "C" };
    const printed = execFileSync("ps", ["-o", "lstart=", "-p", `${process.pid}`], { env });
    expect(table.get(process.pid).start).toBe(printed.toString().trim());
  });

  it("keeps each argument whole, and apart from the variables", async () => {
    const args = ["update the readme", "", "TMUX=no", "é\n--print"];
    const env = { TMUX: "/tmp/my dir/t,1,0 B=c", API_KEY: "hush", EMPTY: "" };
    const { child, script } = await idler(args, { env });
    expect(table.argv(child.pid)).toEqual([process.execPath, script, ...args]);
    expect(table.env(child.pid, ["TMUX", "B", "EMPTY"])).toEqual({ TMUX: env.TMUX, EMPTY: "" });
    expect(table.cwd(child.pid)).toBe(folder);
  });

  it("lets an agent under Application Support, with a prompt, be recognised", async () => {
    const argv0 = "/Users/dev/Library/Application Support/Claude/claude-code/2.1.296/claude";
    const { child } = await idler(["update the readme"], { argv0 });
    const [program, , prompt] = table.argv(child.pid);
    expect(recognize([program, prompt])).toMatchObject({ role: "terminal" });
  });

  it("names a terminal's device, and leaves out a zombie", async () => {
    let printed = "";
    const child = Bun.spawn(["/bin/sh", "-c", "sleep 0.2 & echo $!; exec sleep 60"], {
      terminal: { data: (_, bytes) => (printed += Buffer.from(bytes)) },
    });
    onTestFinished(() => child.kill("SIGKILL"));
    await vi.waitFor(() => expect(printed).toMatch(/\d\s/), 10_000);
    expect(table.get(child.pid).tty).toMatch(/^\/dev\/ttys\d{3}$/);
    const zombie = Number.parseInt(printed, 10);
    await vi.waitFor(() => expect(table.get(zombie)).toBeUndefined(), 10_000);
    const state = execFileSync("ps", ["-o", "state=", "-p", `${zombie}`]).toString();
    expect([state[0], table.pids().includes(zombie)]).toEqual(["Z", false]);
  });

  it("tells the idle time in milliseconds", () => {
    if (isMac) expect(idleMs()).toBeGreaterThanOrEqual(0);
    else expect(idleMs(library)).toBe(12_500);
  });

  it.skipIf(isMac)("falls back on `ps`, and says why, when a field has moved", () => {
    expect(macosProcesses(buildLibSystem(folder, 4)).health).toMatchObject({
      ok: false,
      detail: "read through `ps` (sysctl misread Beckon's own parent)",
    });
  });

  it("falls back on `ps` when the library is missing", () => {
    expect(macosProcesses(join(folder, "none")).health.detail).toMatch(/^read through `ps`/);
  });
});
