// The working day in the desktop tests' GNOME, Plasma and sway, and jumps in GNOME. This file runs
// itself inside the desktop, which `test/desktops/setup` has to install first.
import { join } from "node:path";
import { selfCommand } from "../../src/system/self.ts";
import { until } from "../../test/support/desktop.ts";
import { cleanUp, type Figure, Home } from "./harness.ts";
import { Jumps } from "./jump.ts";
import { percentOfCore, showTmux, twentyInTmux } from "./working-day.ts";

const LABELS = { gnome: "GNOME", plasma: "Plasma", sway: "sway" };
type Name = keyof typeof LABELS;

export async function inWayland(name: Name): Promise<Figure[]> {
  const runner = join(import.meta.dirname, "../../test/desktops/runners", name);
  const env = { ...process.env, BECKON_TEST_LOG_IN: "later" };
  const output = await Bun.spawn([runner, "bun", import.meta.path, name], { env }).stdout.text();
  if (!output) throw new Error(`The measurement in ${LABELS[name]} failed`);
  return JSON.parse(output);
}

async function measure(name: Name): Promise<Figure[]> {
  const install = [...selfCommand(), "install", "claude", "--yes", "--no-login"];
  // The Shell loads the extension from the desktop's own home.
  if (name === "gnome")
    for (const command of [install, ["log-in"]]) Bun.spawnSync(command, { stdout: "ignore" });
  const { HOME, ...desktopVariables } = process.env as Record<string, string>;
  const home = new Home(desktopVariables);
  home.write(".beckon/config.json", { notifications: false });
  home.time(install);
  await home.start();
  const counts = (number: number) =>
    until(async () => (await home.snapshot()).attention === number, `a count of ${number}`);

  const jumps = new Jumps(home);
  if (name === "gnome") await jumps.addTerminals(["foot"]);
  const alone = await jumps.measure((target) => `Jump in ${LABELS[name]} to ${target}`);
  const { tmux } = await twentyInTmux(home);
  await counts(3);
  const crowded = await jumps.measure((target) => `  among twenty agents, to ${target}`);

  await showTmux(tmux, (attach) => home.spawn(["foot", ...attach]));
  // Plasma and sway tell no idle time, so there only a key shows a user.
  const pressKey = () => home.spawn(["hand", "key", "comma"]);
  const typing = setInterval(pressKey, 30_000);
  const inFront = await percentOfCore(home.pid);
  tmux("select-window", "-t", ":1");
  pressKey();
  await counts(2);
  const looking = await percentOfCore(home.pid);
  clearInterval(typing);
  const cpu = (name: string, value: number) => ({ name, unit: "% of a core", value, most: 0.5 });
  return [
    ...alone,
    ...crowded,
    cpu(`CPU in ${LABELS[name]}: 20 sessions in tmux, 3 blocked, a terminal in front`, inFront),
    cpu("  while looking at a blocked pane", looking),
  ];
}

if (import.meta.main) {
  console.log(JSON.stringify(await measure(process.argv[2] as Name).finally(cleanUp)));
  process.exit(0);
}
