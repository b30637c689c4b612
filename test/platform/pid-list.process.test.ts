import * as fs from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { PidList } from "../../src/platform/linux/pid-list.ts";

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
