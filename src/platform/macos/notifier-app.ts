// A notification takes its name and icon from the bundle that sends it, so node-notifier's program
// is given a bundle of Beckon's own.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../system/errors.ts";
import type { Health } from "../../system/health.ts";
import { run } from "../../system/run.ts";
import { unpackNotifier } from "../helpers.ts";
import { ensureBundle, programIn } from "./bundle.ts";
import { isAccountHome } from "./identity.ts";

const PROGRAM = "terminal-notifier";
/** macOS inspects a program at its first start, which takes seconds. */
const START_LIMIT_MS = 20_000;
const WELCOME = "Beckon will tell you here when an agent needs you.";
/** The findings of `-diagnose` that keep a notification off the screen. */
const HINDRANCES = [
  "Notifications are turned off",
  "Permission has never been requested",
  "Alerts are disabled",
  "Alert style is None",
];

export interface NotifierApp {
  /** Undefined for the library's own copy. */
  program: string | undefined;
  /** Whose name the notifications bear, and why. */
  detail: string;
}

export function notifierAppPath(home: string): string {
  return join(home, "helpers", "Beckon.app");
}

/** Beckon's own bundle, made at the first call, or else the library's. It never throws. */
export async function notifierApp(home: string): Promise<NotifierApp> {
  const path = notifierAppPath(home);
  let original: string | undefined;
  try {
    original = await unpackNotifier(join(home, "helpers"));
    if (!original) throw new Error("node-notifier has no program for this platform");
    if (!isAccountHome()) throw new Error("HOME is not the account's own");
    const isNew = await ensureBundle({
      path,
      id: "beckon-tray.notifier",
      program: { source: original, name: PROGRAM },
      info: { NSPrincipalClass: "NSApplication" },
      revision: Bun.hash.crc32(readFileSync(original)),
      async check(program) {
        const { ok } = await run([program, "-version"], { timeoutMs: START_LIMIT_MS });
        if (!ok) throw new Error("the signed copy does not start");
      },
    });
    // A bundle that was never opened as an application is refused, with no dialog.
    const welcome = ["-title", "Beckon", "-message", WELCOME];
    if (isNew) await run(["open", "-n", path, "--args", ...welcome], { timeoutMs: START_LIMIT_MS });
    return { program: programIn(path, PROGRAM), detail: "sent under Beckon's name" };
  } catch (error) {
    return { program: original, detail: `sent under the name ${PROGRAM} (${messageOf(error)})` };
  }
}

/** Asks the notification centre whether it would show one. */
export async function notifierHealth({
  program,
  detail,
}: NotifierApp): Promise<Omit<Health, "part">> {
  const report = program ? await run([program, "-diagnose"]) : undefined;
  const findings = report ? report.stdout + report.stderr : "";
  const hindrance = HINDRANCES.find((finding) => findings.includes(finding));
  if (!hindrance) return { ok: true, detail };
  const remedy = "Run `beckon demo`, and allow them in System Settings, under Notifications.";
  return { ok: false, detail: `${hindrance}; they are ${detail}`, remedy };
}
