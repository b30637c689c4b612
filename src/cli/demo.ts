import { SETUPS } from "../agents/catalog.ts";
import { ask, liveEndpoint } from "../http/client.ts";
import { Failure } from "../system/errors.ts";
import { selfCommand } from "../system/self.ts";
import { waitFor } from "../system/wait.ts";
import type { Command } from "./command.ts";
import { durationArgument } from "./duration.ts";
import { list } from "./list.ts";

/** The tour's projects. Each is given one of the first agents of the catalog. */
const PROJECTS = ["shop", "api", "docs", "infra"] as const;
type Report = [
  name: (typeof PROJECTS)[number],
  state: string,
  more?: { reason?: string; caption?: string },
];

/** A step without reports prints the list. */
const TOUR: [says: string, ...reports: Report[]][] = [
  [
    "Four made-up agents start to work. The icon shows no number.",
    ["shop", "working", { caption: "editing cart.ts" }],
    ["api", "working", { caption: "running cargo test" }],
    ["docs", "working", { caption: "reading guide.md" }],
    ["infra", "working", { caption: "running terraform plan" }],
  ],
  ["One finishes. The icon shows a green 1 for as long as that is unread.", ["docs", "done"]],
  [
    "One asks to allow npm install: the icon shows a red 1, and a notification follows.",
    ["shop", "blocked", { reason: "permission", caption: "running npm install" }],
  ],
  [
    "One ends its reply on a question, and one fails: the icon shows 3, with one notification.",
    ["api", "done", { reason: "question" }],
    ["infra", "errored", { reason: "rate_limit" }],
  ],
  [
    "This is your inbox, as `beckon status`, the icon's menu and `beckon open` show it. " +
      "With real agents, a click or `beckon next` leads to the pane.",
  ],
  [
    "They are answered: the notification goes, and the unread finish is left.",
    ["shop", "working"],
    ["api", "working"],
    ["infra", "working"],
  ],
];

const demo: Command = async ({ options }) => {
  const stepMs = durationArgument(String(options.step ?? "4s"));
  const interrupted = new Promise<true>(
    (resolve) => void process.on("SIGINT", () => resolve(true)).on("SIGTERM", () => resolve(true)),
  );
  const own = (await liveEndpoint()) ? undefined : await startWatcher(options["no-tray"] === true);
  const send = ([name, state, more]: Report): Promise<unknown> =>
    ask("POST", "/hooks/custom", {
      session: `demo ${process.pid} ${name}`,
      agent: SETUPS[PROJECTS.indexOf(name)]?.agent,
      name: `demo-${name}`,
      state,
      demo: true,
      ...more,
    });
  try {
    for (const [says, ...reports] of TOUR) {
      console.log(says);
      for (const report of reports) await send(report);
      if (reports.length === 0) console.log(`\n${list(await ask("GET", "/v1/sessions"))}\n`);
      if (await Promise.race([interrupted, Bun.sleep(stepMs)])) break;
    }
    console.log("That was the tour. `beckon install` sets up your real agents.");
    return 0;
  } finally {
    await Promise.allSettled(PROJECTS.map((name) => send([name, "exited"])));
    own?.kill();
    await own?.exited;
  }
};

export default demo;

async function startWatcher(noTray: boolean): Promise<Bun.Subprocess> {
  const watcher = Bun.spawn([...selfCommand(), "start", ...(noTray ? ["--no-tray"] : [])], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  const hasSettled = async () => watcher.exitCode !== null || liveEndpoint();
  await waitFor(hasSettled, { everyMs: 50, limitMs: 10_000 });
  if (await liveEndpoint()) return watcher;
  watcher.kill();
  throw new Failure("The watcher did not start.", "`beckon start` shows why.");
}
