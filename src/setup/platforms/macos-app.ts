// Beckon.app, and the launchd job that runs it. The bundle holds a copy of Bun that only starts the
// launcher and waits. macOS charges what that does to Beckon.app, and since few upgrades change the
// bundle, the user is seldom asked for a permission twice.
import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Bundle, ensureBundle, isCurrent, programIn } from "../../platform/macos/bundle.ts";
import { APP_ID, APP_NAME, APP_VARIABLE } from "../../platform/macos/identity.ts";
import { notifierAppPath } from "../../platform/macos/notifier-app.ts";
import { type Plist, plistLines } from "../../platform/macos/plist.ts";
import { messageOf } from "../../system/errors.ts";
import { writePrivate } from "../../system/files.ts";
import { run } from "../../system/run.ts";
import { forgetAnswers } from "../../terminals/apps/automation.ts";
import type { ServiceManager } from "./platform-setup.ts";

const PROGRAM = "Beckon";
const SCRIPT = "start.mjs";
const START_LIMIT_MS = 20_000;
const FOLDER_USE =
  "Beckon shows the git branch of an agent that works here. It also works without.";
/** Makes a single-file build act as plain Bun. */
const AS_BUN = { BUN_BE_BUN: "1" };

/**
 * Runs its arguments, passes signals on, and fails if they fail, so that launchd starts it again.
 */
const SCRIPT_TEXT = `const { BUN_BE_BUN, ...env } = process.env;
const child = Bun.spawn(process.argv.slice(2), {
  env: { ...env, ${APP_VARIABLE}: "1" },
  stdio: ["inherit", "inherit", "inherit"],
});
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => child.kill(signal));
process.exit(await child.exited);
`;

export function appPath(launcher: string): string {
  return join(dirname(launcher), APP_NAME);
}

export function hasApp(launcher: string): boolean {
  return existsSync(appPath(launcher));
}

export function removeApp(launcher: string): void {
  const paths = [appPath(launcher), jobPath(launcher), notifierAppPath(dirname(launcher))];
  for (const path of paths) rmSync(path, { recursive: true, force: true });
}

/** The lines of the job. launchd starts it again after a crash; Quit and `stop` exit with 0. */
export function jobLines(launcher: string): string[] {
  const app = appPath(launcher);
  const start = [launcher, "start"];
  const program: Plist = hasApp(launcher)
    ? {
        ProgramArguments: underApp(programIn(app, PROGRAM), start),
        EnvironmentVariables: AS_BUN,
        AssociatedBundleIdentifiers: APP_ID,
      }
    : { ProgramArguments: start };
  return plistLines({
    Label: APP_ID,
    ...program,
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
    LimitLoadToSessionType: "Aqua",
    ProcessType: "Interactive",
  });
}

export const launchd: ServiceManager = {
  manages: hasApp,
  async start(launcher) {
    writePrivate(jobPath(launcher), `${jobLines(launcher).join("\n")}\n`);
    // A job that has ended stays loaded, with the arguments that it had then.
    await this.unload();
    // It refuses a user who is not logged in at the screen.
    return (await run(["launchctl", "bootstrap", domain(), jobPath(launcher)])).ok;
  },
  async unload() {
    await run(["launchctl", "bootout", `${domain()}/${APP_ID}`]);
  },
};

export function isAppCurrent(launcher: string): boolean {
  return isCurrent(bundleOf(launcher));
}

/** Resolves to the reason if the bundle could not be made. */
export async function makeApp(launcher: string): Promise<string | undefined> {
  try {
    if (await ensureBundle(bundleOf(launcher))) forgetAnswers();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function bundleOf(launcher: string): Bundle {
  return {
    path: appPath(launcher),
    id: APP_ID,
    program: { source: process.execPath, name: PROGRAM },
    info: {
      LSEnvironment: AS_BUN,
      NSAppleEventsUsageDescription: "Beckon selects the tab of the agent that needs you.",
      NSLocalNetworkUsageDescription: "Beckon reaches the hosts and push servers that you name.",
      NSDocumentsFolderUsageDescription: FOLDER_USE,
      NSDesktopFolderUsageDescription: FOLDER_USE,
      NSDownloadsFolderUsageDescription: FOLDER_USE,
    },
    resources: { [SCRIPT]: SCRIPT_TEXT },
    async check(program) {
      const command = underApp(program, ["/bin/sh", "-c", `test -n "$${APP_VARIABLE}"`]);
      const { ok } = await run(command, { env: AS_BUN, cwd: "/", timeoutMs: START_LIMIT_MS });
      if (!ok) throw new Error("the signed copy of Bun does not start");
    },
  };
}

function underApp(program: string, command: readonly string[]): string[] {
  return [program, "--no-env-file", join(program, "../../Resources", SCRIPT), ...command];
}

function jobPath(launcher: string): string {
  return join(dirname(launcher), `${APP_ID}.plist`);
}

function domain(): string {
  return `gui/${process.getuid?.()}`;
}
