// How long a hook waits while the watcher has much other work.
import { mkdirSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { openDatabase } from "../../src/store/database.ts";
import { until } from "../../test/support/desktop.ts";
import { type Figure, Home, memoryMb } from "./harness.ts";
import { claudeStandIn } from "./sessions.ts";
import { hookOf } from "./traffic.ts";

const TRANSITIONS = 1_000_000;
const PERIOD_MS = 89 * 86_400_000;
const BURST_BYTES = 45 << 20;

export async function history(): Promise<Figure[]> {
  const home = new Home();
  storeHistory(home);
  await home.start("--no-tray");
  const value = await longestHook(home, async () => {
    const stats = await home.request("/v1/stats?since=90d");
    const { waits } = (await stats.json()) as { waits: number };
    if (waits !== TRANSITIONS / 4) throw new Error(`the stats count ${waits} waits`);
    await (await home.request("/v1/timeline")).json();
  });
  return [
    {
      name: "Longest wait of a hook during stats over 1,000,000 transitions",
      unit: "ms",
      value,
      most: 50,
    },
    {
      name: "Peak memory for those stats",
      unit: "MB",
      value: memoryMb(home.pid, "VmHWM"),
      most: 150,
    },
  ];
}

export async function burst(): Promise<Figure[]> {
  const home = await new Home().start("--no-tray");
  const { id, transcript } = claudeStandIn(home, "burst", "busy");
  const session = async () =>
    (await home.snapshot()).sessions.find((each) => each.sessionId === id);
  await until(async () => (await session()) !== undefined, "the session");
  const line = (fields: object): string => `${JSON.stringify(fields)}\n`;
  const result = { type: "tool_result", tool_use_id: "call", content: "x".repeat(2000) };
  const output = line({ type: "user", message: { content: [result] } });
  const lines = Buffer.from(
    output.repeat(BURST_BYTES / output.length) + line({ type: "cost-state", totalCostUSD: 1 }),
  );
  const value = await longestHook(home, async () => {
    await appendFile(transcript, lines);
    await until(async () => (await session())?.costUsd === 1, "the burst's last line");
  });
  return [
    { name: "Longest wait of a hook during a 45 MB transcript burst", unit: "ms", value, most: 50 },
  ];
}

/** Posts one hook after another for as long as `work` runs. */
async function longestHook(home: Home, work: () => Promise<void>): Promise<number> {
  const { event, payload } = hookOf("probe", "PostToolUse");
  const post = () => home.request(`/hooks/claude/${event}`, payload);
  await post();
  let longest = 0;
  let working = true;
  const done = work().finally(() => {
    working = false;
  });
  while (working) {
    const began = performance.now();
    await post();
    longest = Math.max(longest, performance.now() - began);
    await Bun.sleep(2);
  }
  await done;
  return longest;
}

/** 5,000 sessions in turn, each going through work, a request, work and a finish. */
function storeHistory(home: Home): void {
  mkdirSync(join(home.path, ".beckon"), { mode: 0o700 });
  using database = openDatabase(join(home.path, ".beckon/beckon.db"));
  const insert = database.query(
    `INSERT INTO transitions (at, session, number, agent, project, state, reason, caption)
     VALUES (?, ?, 214, 'claude', ?, ?, ?, ?)`,
  );
  const first = Date.now() - PERIOD_MS;
  database.transaction(() => {
    for (let index = 0; index < TRANSITIONS; index++) {
      const at = Math.round(first + (index * PERIOD_MS) / TRANSITIONS);
      const session = Math.floor(index / 200);
      const state =
        index % 200 === 199 ? "exited" : ["working", "blocked", "working", "done"][index % 4];
      const request = state === "blocked" ? ["permission", "running cargo test"] : [null, null];
      insert.run(at, `s${session}`, `project${session % 40}`, state ?? "", ...request);
    }
  })();
}
