import * as fs from "node:fs";
import { SETUPS } from "../../src/agents/catalog.ts";
import { selfCommand } from "../../src/system/self.ts";
import { type Desktop, startDesktop, until } from "../../test/support/desktop.ts";
import { overhear } from "../../test/support/desktop-eyes.ts";
import { cleanUp, cpuMs, type Figure, Home, memoryMb, quantile } from "./harness.ts";
import { claudeStandIn } from "./sessions.ts";

/** Presence is asked about less often once a wait is a minute old. */
const SETTLE_MS = 70_000;

export async function idle(): Promise<Figure[]> {
  await using desktop = await inDesktop();
  const bare = await new Home().serve("bare-serve.ts");
  for (let count = 0; count < 20; count++)
    await fetch(`http://127.0.0.1:${bare.port}`, { method: "POST", body: "{}", proxy: false });
  const direct = await withTwentySessions(desktop, "dbus");
  const ticking = new Home().spawn([process.execPath, "-e", "setInterval(() => {}, 500)"]);
  await Bun.sleep(SETTLE_MS);
  const [percent = 0, floor = 0] = await Promise.all([direct.pid, ticking.pid].map(percentOfCore));
  const baseline = memoryMb(bare.pid);
  const [whole, own] = [memoryMb(direct.pid), memoryMb(direct.pid, "RssAnon")];
  // A second Beckon would list the first one's agents too.
  await cleanUp();
  const helped = await withTwentySessions(desktop, "systray2");
  await Bun.sleep(SETTLE_MS);
  const helpers = fs
    .readFileSync(`/proc/${helped.pid}/task/${helped.pid}/children`, "utf8")
    .split(" ")
    .filter(Boolean)
    .map(Number);
  return [
    {
      name: "Idle RSS: D-Bus tray, 20 sessions, all agents enabled",
      unit: "MB",
      value: whole,
      baseline,
      most: 3.4,
    },
    {
      name: "  of which its own, not pages of Bun's file",
      unit: "MB",
      value: own,
    },
    {
      name: "Idle RSS with systray2, its helper included",
      unit: "MB",
      value: [helped.pid, ...helpers].reduce((sum, pid) => sum + memoryMb(pid), 0),
      baseline,
    },
    { name: "Idle CPU over a minute, D-Bus tray", unit: "% of a core", value: percent, most: 0.2 },
    { name: "  of a Bun that only wakes twice a second", unit: "% of a core", value: floor },
  ];
}

/** The median of three minutes. */
async function percentOfCore(pid: number): Promise<number> {
  const minutes: number[] = [];
  while (minutes.length < 3) {
    const before = cpuMs(pid);
    await Bun.sleep(60_000);
    minutes.push((cpuMs(pid) - before) / 600);
  }
  return quantile(minutes, 0.5);
}

export async function icon(): Promise<Figure[]> {
  await using desktop = await inDesktop();
  const home = await withTwentySessions(desktop, "dbus");
  const changes = await overhear(desktop, "NewIcon");
  const lags: number[] = [];
  for (let index = 0; index < 100; index++) {
    await Bun.sleep(100);
    const [seen, began] = [changes.length, performance.now()];
    await home.request(`/hooks/claude/${index % 2 ? "PostToolUse" : "PermissionRequest"}`, {
      session_id: "probe",
      tool_name: "Bash",
    });
    while (changes.length === seen && performance.now() - began < 2000) await Bun.sleep(1);
    lags.push(performance.now() - began);
  }
  return [
    { name: "Hook sent to icon changed, p95", unit: "ms", value: quantile(lags, 0.95), most: 50 },
  ];
}

async function inDesktop(): Promise<Desktop & AsyncDisposable> {
  const desktop = await startDesktop({ panel: true });
  return { ...desktop, [Symbol.asyncDispose]: desktop.stop };
}

/** Two are blocked, six work and twelve have finished. */
async function withTwentySessions(desktop: Desktop, tray: string): Promise<Home> {
  const home = new Home(desktop.env);
  home.write(".beckon/config.json", { tray });
  home.time([
    ...selfCommand(),
    "install",
    ...SETUPS.flatMap(({ agent, hooks }) => (hooks ? agent : [])),
    "--yes",
    "--no-login",
  ]);
  await home.start();
  for (let index = 0; index < 20; index++) {
    const { id, transcript } = claudeStandIn(
      home,
      `${tray}${index}`,
      index < 2 ? "waiting" : index < 8 ? "busy" : "idle",
    );
    await until(
      async () => (await home.snapshot()).sessions.some(({ sessionId }) => sessionId === id),
      "a session",
    );
    await home.request("/hooks/claude/PostToolUse", {
      session_id: id,
      transcript_path: transcript,
    });
  }
  return home;
}
