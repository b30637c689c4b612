// Installs the packed tarball, and tries what a first run needs. The flow is one for all systems.
// bun scripts/smoke/run.ts [--out FOLDER] [--beckon PROGRAM] [--without-notifications]
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Trial } from "../../src/cli/doctor-try.ts";
import { liveEndpoint } from "../../src/http/client.ts";
import { beckonPaths, userHome } from "../../src/platform/paths.ts";
import { messageOf } from "../../src/system/errors.ts";
import { launch, type System, succeed, until } from "./system.ts";

const { values: options } = parseArgs({
  options: {
    out: { type: "string", default: "smoke" },
    /** A Beckon that is installed already, in place of the tarball. */
    beckon: { type: "string" },
    /** On Linux, takes the notification server away, which must fail the run. */
    "without-notifications": { type: "boolean", default: false },
  },
});
const onWindows = process.platform === "win32";
if (process.platform !== "linux" && process.env.CI !== "true") {
  console.error("This changes the account's own settings, so it runs only with CI=true.");
  process.exit(2);
}

const out = resolve(options.out);
const prefix = fs.mkdtempSync(join(tmpdir(), "beckon-prefix-"));
const program = options.beckon ?? join(prefix, onWindows ? "beckon.cmd" : "bin/beckon");
const beckon = (...args: string[]): Promise<string> => succeed([program, ...args]);
const system = await currentSystem();

fs.mkdirSync(out, { recursive: true });
if (!options.beckon) await installTarball();
// Until this has succeeded, Linux has no throwaway home, and nothing may be taken out.
await system.prepare?.();
try {
  await beckon("install", "claude", "codex", "--yes");
  await check(["login item"], tryLoginItem);
  // The other checks tell more with a watcher than without.
  if (!(await liveEndpoint())) launch([program, "start"]);
  await until("a watcher", liveEndpoint);
  for (const shell of system.shells) await check(["hook", `${shell[0]}`], () => tryHook(shell));
  await check(["icon", "count"], tryIcon);
  for (const [name, open] of Object.entries(system.terminals)) await tryTerminal(name, open);
} finally {
  await check(["uninstall"], takeOut);
  await system.finish?.();
  fs.rmSync(prefix, { recursive: true, force: true, maxRetries: 5 });
}
process.exit();

async function currentSystem(): Promise<System> {
  if (onWindows) return (await import("./windows.ts")).windows;
  if (process.platform === "darwin") return (await import("./macos.ts")).macos;
  return (await import("./linux.ts")).linux(!options["without-notifications"]);
}

/** Runs one check, and keeps a picture of the screen. A failure holds up no later check. */
async function check(names: readonly string[], run: () => Promise<unknown>): Promise<void> {
  const fault = await run().then(() => null, messageOf);
  tell(names, fault);
  const file = join(out, `${names.join("-").replace(/[^\w-]+/g, "_")}.png`);
  await system.screenshot(file).catch(() => console.log("  no screenshot could be taken"));
}

function tell(names: readonly string[], fault: string | null): void {
  const isUnsure = names.some((name) => system.unsure.includes(name));
  if (fault !== null && !isUnsure) process.exitCode = 1;
  const failed = `${isUnsure ? "failed, which only reports" : "FAILED"}: ${fault}`;
  const line = `${names.join(", ")}: ${fault === null ? "passed" : failed}`;
  console.log(line);
  fs.appendFileSync(join(out, "results.txt"), `${line}\n`);
}

async function installTarball(): Promise<void> {
  const npm = onWindows ? "npm.cmd" : "npm";
  const root = resolve(import.meta.dirname, "../..");
  const name = await succeed([npm, "pack", root, "--silent", "--pack-destination", prefix]);
  await succeed([npm, "install", "--global", "--prefix", prefix, join(prefix, name)]);
}

async function tryLoginItem(): Promise<void> {
  await system.logIn();
  const { pid } = await until("a watcher", liveEndpoint);
  process.kill(pid, "SIGKILL");
  const isNew = async () => ((await liveEndpoint())?.pid ?? pid) !== pid;
  await until("a new watcher after a crash", isNew);
  if (process.platform !== "darwin") return;
  const { stdout } = Bun.spawnSync([program, "doctor"]);
  if (!`${stdout}`.includes("runs as Beckon.app")) throw new Error("it is not Beckon.app");
}

/** Runs the command from Claude's settings, as Claude would. It must print nothing. */
async function sendHook(shell: readonly string[], event: string): Promise<void> {
  const { hooks } = await Bun.file(join(userHome(), ".claude", "settings.json")).json();
  const payload = { session_id: "smoke", hook_event_name: event, tool_name: "Bash", cwd: out };
  const output = await succeed(
    [...shell, hooks[event][0].hooks[0].command],
    JSON.stringify(payload),
  );
  if (output !== "") throw new Error(`the hook printed ${output}`);
}

async function tryHook(shell: readonly string[]): Promise<void> {
  const countIs = (count: number) =>
    until(`a count of ${count}`, async () => {
      return JSON.parse(await beckon("status", "--json")).attention === count;
    });
  await sendHook(shell, "UserPromptSubmit");
  await countIs(0);
  await sendHook(shell, "PermissionRequest");
  await countIs(1);
}

async function tryIcon(): Promise<void> {
  await until("the icon to say 1", async () => /\b1\b/.test(await system.iconText()));
}

/** `doctor --try` is the check of icon, notification, focus and presence. */
async function tryTerminal(name: string, open: System["terminals"][string]): Promise<void> {
  const file = join(out, `trial-${name.replaceAll(" ", "-")}.json`);
  await check([name, "doctor --try"], async () => {
    fs.rmSync(file, { force: true });
    const pressKey = () => system.pressKey().catch(() => {});
    await pressKey();
    await open([program, "doctor", "--try", "--json"], file);
    const report = await until<{ trials: Trial[] }>("its report", () =>
      pressKey().then(() => Bun.file(file).json()),
    );
    for (const { part, result, detail } of report.trials)
      tell([name, part], result === "passed" ? null : detail);
  });
}

async function takeOut(): Promise<void> {
  await beckon("stop");
  const { log } = beckonPaths();
  if (fs.existsSync(log)) fs.copyFileSync(log, join(out, "beckon.log"));
  await beckon("uninstall", "--yes");
}
