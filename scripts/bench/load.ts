import { readdirSync } from "node:fs";
import { cpuMs, type Figure, Home, memoryMb, sideBySide } from "./harness.ts";
import { flood, type Hook, hookOf, turns } from "./traffic.ts";

function floodOf(home: Home, count: number, hookAt: (index: number) => Hook): Promise<number> {
  const { url, token } = home.endpoint;
  return flood(Number(new URL(url).port), token, count, hookAt);
}

export async function throughput(): Promise<Figure[]> {
  const home = await new Home().start("--no-tray");
  const { port } = await home.serve("bare-hono.ts");
  const hooks = turns(200);
  const rates = (rounds: number): ReturnType<typeof sideBySide> =>
    sideBySide(
      rounds,
      () => floodOf(home, 56_000, hooks),
      () => flood(port, "", 56_000, hooks),
    );
  const cold = await rates(1);
  return [
    { name: "Hooks a second, 200 sessions, store on", unit: "/s", ...(await rates(7)), least: 0.2 },
    { name: "  in the first 56,000, before the code is compiled", unit: "/s", ...cold },
  ];
}

export async function scaling(): Promise<Figure[]> {
  const cost = async (sessions: number): Promise<() => Promise<number>> => {
    const home = await new Home().start("--no-tray");
    const hooks = turns(sessions);
    return async () => {
      const before = cpuMs(home.pid);
      await floodOf(home, 14_000, hooks);
      return (cpuMs(home.pid) - before) / 14;
    };
  };
  return [
    {
      name: "CPU for a hook with 1,000 sessions, against 100",
      unit: "µs",
      ...(await sideBySide(5, await cost(1000), await cost(100))),
      most: 2,
    },
  ];
}

export async function soak(): Promise<Figure[]> {
  const home = await new Home().start("--no-tray");
  const lasting = turns(20);
  const life = new Map([
    [10, "SessionStart"],
    [35, "UserPromptSubmit"],
    [60, "Stop"],
    [85, "SessionEnd"],
  ]);
  // Each hundred events hold the whole life of one short session.
  const from =
    (first: number) =>
    (index: number): Hook => {
      const event = life.get(index % 100);
      return event ? hookOf(`short${Math.floor((first + index) / 100)}`, event) : lasting(index);
    };
  const atRest = async (): Promise<[number, number]> => {
    // An ended session's row stays for a minute, and Beckon gives memory back every two.
    await Bun.sleep(190_000);
    return [memoryMb(home.pid), readdirSync(`/proc/${home.pid}/fd`).length];
  };
  await floodOf(home, 10_000, from(0));
  const early = await atRest();
  await floodOf(home, 990_000, from(10_000));
  const late = await atRest();
  return [
    {
      name: "RSS after 1,000,000 events and 10,000 short sessions",
      unit: "MB",
      value: late[0],
      baseline: early[0],
      most: 1.2,
    },
    { name: "Descriptors after the same", unit: "", value: late[1], baseline: early[1], most: 1.2 },
  ];
}
