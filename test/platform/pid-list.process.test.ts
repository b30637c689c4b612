import * as fs from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { PidList } from "../../src/platform/linux/pid-list.ts";
import { linuxProcesses } from "../../src/platform/linux/processes.ts";
import { SETTLE_MS } from "../../src/system/processes.ts";

const STARTS_THREAD = `new Worker("data:text/javascript,console.log(1); setInterval(() => {}, 1000)")`;

function start(command) {
  const child = Bun.spawn(command, { stdin: "pipe", detached: true });
  onTestFinished(() => void process.kill(-child.pid));
  return child;
}

it.runIf(process.platform === "linux")(
  "learns of a new process, and not of its threads",
  async () => {
    // With few processes a listing is the cheaper way, and nothing else would be tried.
    const crowd = start(["sh", "-c", "for _ in $(seq 400); do sleep 60 & done; echo; wait"]);
    await crowd.stdout.getReader().read();
    const list = new PidList();
    list.update();
    const threaded = start([process.execPath, "-e", STARTS_THREAD]);
    await threaded.stdout.getReader().read();
    const ids = fs.readdirSync(`/proc/${threaded.pid}/task`).map(Number);
    const pids = list.update();
    expect(ids.length).toBeGreaterThan(1);
    expect(ids.filter((id) => pids.has(id))).toEqual([threaded.pid]);
  },
);

it.runIf(process.platform === "linux")(
  "calls a process settled once it has kept its name, and no longer when it takes another",
  async () => {
    const child = start(["sh", "-c", "echo; read _; exec cat"]);
    const output = child.stdout.getReader();
    await output.read();
    const table = linuxProcesses();
    const settledName = () => table.get(child.pid) && table.settled(child.pid)?.name;
    expect(settledName()).toBeUndefined();
    await Bun.sleep(SETTLE_MS + 100);
    expect(settledName()).toBe("sh");
    child.stdin.write("go\nechoed\n");
    await child.stdin.flush();
    await output.read();
    expect(settledName()).toBeUndefined();
  },
);

it.runIf(process.platform === "linux")(
  "tells which pids were given out since it last looked",
  () => {
    let reissued;
    const list = new PidList((pids) => {
      reissued = pids;
    });
    list.update();
    const child = start(["cat"]);
    list.update();
    expect([child.pid, process.pid].map((pid) => reissued.includes(pid))).toEqual([true, false]);
  },
);

it.runIf(process.platform === "linux")("counts a pid that it has read and finds given out", () => {
  const table = linuxProcesses();
  table.pids();
  table.get(process.pid);
  table.pids();
  expect(table.reissues()).toBe(0);
  table.get(start(["cat"]).pid);
  table.pids();
  expect(table.reissues()).toBe(1);
});
