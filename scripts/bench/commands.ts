import { readFileSync } from "node:fs";
import { join } from "node:path";
import { selfCommand } from "../../src/system/self.ts";
import { until } from "../../test/support/desktop.ts";
import { type Figure, Home, sideBySide } from "./harness.ts";
import { hookOf } from "./traffic.ts";

const RUNS = 200;

export async function hook(): Promise<Figure[]> {
  const home = new Home();
  home.time([...selfCommand(), "install", "claude", "--yes", "--no-login"]);
  await home.start("--no-tray");
  const installed: string = JSON.parse(
    readFileSync(join(home.path, ".claude/settings.json"), "utf8"),
  ).hooks.UserPromptSubmit[0].hooks[0].command;
  const { url, token } = home.endpoint;
  const route = `${url}/hooks/claude/UserPromptSubmit`;
  const bare = `curl -s -o /dev/null -H 'authorization: Bearer ${token}' --data-binary @- ${route}`;
  const body = JSON.stringify(hookOf("s", "UserPromptSubmit").payload);
  const compare = () =>
    sideBySide(
      RUNS,
      () => home.time(["sh", "-c", installed], body),
      () => home.time(["sh", "-c", bare], body),
    );
  const up = await compare();
  await home.stop();
  return [
    { name: "The installed hook, wall time", unit: "ms", ...up, most: 1.3 },
    { name: "The same with the watcher down", unit: "ms", ...(await compare()), most: 0.5 },
  ];
}

export async function status(): Promise<Figure[]> {
  const home = await new Home().start("--no-tray");
  for (let index = 0; index < 20; index++)
    await home.request("/hooks/custom", { session: `s${index}`, state: "blocked" });
  const empty = [process.execPath, home.write("empty.js", "")];
  const times = await sideBySide(
    RUNS,
    () => home.time([...selfCommand(), "status", "--format", "short"]),
    () => home.time(empty),
  );
  return [
    {
      name: "`status --format short`, against an empty Bun script",
      unit: "ms",
      ...times,
      most: 3.5,
    },
  ];
}

export async function next(): Promise<Figure[]> {
  const home = await new Home().start("--no-tray");
  const tmux = ["tmux", "-f", "/dev/null", "-S", join(home.path, "tmux")];
  // In the foreground, the server stays a descendant of the benchmark, where Beckon may look.
  home.spawn([...tmux, "-D"]);
  await until(
    () => Bun.spawnSync([...tmux, "new-session", "-d", "cat"], { env: home.env }).success,
    "tmux",
  );
  home.time([
    ...tmux,
    "new-window",
    "-d",
    "sh",
    "-c",
    '"$@" report blocked --pid $$; cat',
    "sh",
    ...selfCommand(),
  ]);
  await until(async () => (await home.snapshot()).attention === 1, "the block");
  const selecting = (command: string[]) => (): number => {
    home.time([...tmux, "select-window", "-t", ":0"]);
    const took = home.time(command);
    if (
      Bun.spawnSync([...tmux, "display", "-p", "#I"])
        .stdout.toString()
        .trim() !== "1"
    )
      throw new Error("the pane was not selected");
    return took;
  };
  const times = await sideBySide(
    30,
    selecting([...selfCommand(), "next"]),
    selecting([...tmux, "select-window", "-t", ":1"]),
  );
  return [
    {
      name: "`beckon next` to its end, against the bare tmux command",
      unit: "ms",
      ...times,
      most: 150,
      plus: true,
    },
  ];
}
