import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { linuxProcesses } from "../../src/platform/linux/processes.ts";
import { eventually } from "../support/beckon.ts";

const MODULE = join(import.meta.dirname, "../../src/platform/linux/processes.ts");
const works = (command) =>
  process.platform === "linux" && Bun.spawnSync(["sh", "-c", command]).success;

function started(command) {
  const child = Bun.spawn(command);
  onTestFinished(() => child.kill("SIGKILL"));
  return child;
}

describe.runIf(process.platform === "linux")("the process table of Linux", () => {
  const table = linuxProcesses();

  it("tells a suspended process from one that runs", async () => {
    const child = started(["sleep", "30"]);
    expect(table.get(child.pid).stopped).toBe(false);
    child.kill("SIGSTOP");
    await eventually(() => expect(table.get(child.pid).stopped).toBe(true));
  });

  it("keeps the living, and only those, when no descriptors are left", () => {
    const script = `
      import { openSync } from "node:fs";
      import { linuxProcesses } from ${JSON.stringify(MODULE)};
      const table = linuxProcesses();
      const short = Bun.spawn(["sleep", "30"]);
      table.all();
      short.kill();
      await short.exited;
      try { for (;;) openSync("/dev/null"); } catch {}
      const lives = (pid) => table.get(pid) !== undefined;
      console.log(lives(process.ppid), table.pids().includes(process.ppid), lives(short.pid));`;
    const limited = ["sh", "-c", 'ulimit -n 128; exec "$0" -e "$1"', process.execPath, script];
    expect(Bun.stripANSI(Bun.spawnSync(limited).stdout.toString())).toBe("true true false\n");
  });

  const AS_NOBODY = ["setpriv", "--reuid=65534"];
  it.runIf(works(`${AS_NOBODY.join(" ")} true`))(
    "gives no arguments of another user's",
    async () => {
      const other = started([...AS_NOBODY, "sleep", "30"]);
      const own = started(["sleep", "30"]);
      await eventually(() => expect(table.get(other.pid).name).toBe("sleep"));
      expect(table.argv(other.pid)).toEqual([]);
      expect(table.argv(own.pid)).toEqual(["sleep", "30"]);
    },
  );

  const SANDBOX = ["unshare", "--map-root-user", "--pid", "--fork", "--kill-child"];
  it.runIf(works(`${SANDBOX.join(" ")} true`))("knows a process's pid in its sandbox", async () => {
    const { pid } = started([...SANDBOX, "sleep", "30"]);
    await eventually(() => {
      const inner = table.all().find(({ parent }) => parent === pid);
      expect(table.innerPids(inner.pid)).toEqual([1]);
    });
    expect(table.innerPids(pid)).toEqual([]);
  });
});
