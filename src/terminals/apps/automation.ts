// The Automation permission. The first Apple event to an application raises a dialog, which goes
// when the event times out. So only `install` or a focus may send that event, and the answer is remembered.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { platform } from "../../platform/current.ts";
import { responsibleApp } from "../../platform/macos/identity.ts";
import { beckonPaths } from "../../platform/paths.ts";
import { plain } from "../../sessions/words.ts";
import { parseJson } from "../../system/encoding.ts";
import { readText, writePrivate } from "../../system/files.ts";
import type { Health } from "../../system/health.ts";
import { type RunResult, run } from "../../system/run.ts";

const ANSWER_LIMIT_S = 300;
/** How long a focus waits for the answer before it goes on without. */
const FOCUS_WAIT_MS = 3000;
const NOT_PERMITTED = "(-1743)";

const answerSchema = z.enum(["allowed", "refused"]);
const entriesSchema = z.array(
  z.object({ asker: z.string(), target: z.string(), answer: answerSchema }),
);
type Answer = z.output<typeof answerSchema>;

const asking = new Map<string, Promise<void>>();
/** By target: the names of terminals that hold an agent, and what the last script complained of. */
const inUse = new Map<string, string>();
const errors = new Map<string, string>();

export function mayAutomate(target: string): boolean {
  return !asking.has(target) && ownAnswers().get(target) === "allowed";
}

export function noteInUse(target: string, name: string): void {
  inUse.set(target, name);
}

/** The terminals with an agent whose tabs cannot be told apart, since macOS has not asked yet. */
export function unaskedTerminals(): string[] {
  return [...inUse].flatMap(([target, name]) => (ownAnswers().has(target) ? [] : name));
}

export function scriptError(target: string): string | undefined {
  return errors.get(target);
}

/** For when Beckon.app has changed, after which macOS asks again. */
export function forgetAnswers(): void {
  inUse.clear();
  errors.clear();
  rmSync(answersFile(), { force: true });
}

/** Lets macOS ask the user. It shows its dialog only once, and afterwards answers by itself. */
export async function askToAutomate(target: string): Promise<void> {
  if (mayAutomate(target)) return;
  await Promise.race([askOnce(target), Bun.sleep(FOCUS_WAIT_MS)]);
}

/** Runs a script for an application that the user has allowed, and notices when that has ended. */
export async function automate(target: string, script: string, ...args: string[]): Promise<string> {
  const result = await run(["osascript", "-e", script, ...(args.length ? ["--", ...args] : [])]);
  errors.delete(target);
  if (isRefusal(result)) remember(target, "refused");
  // The terminal was busy, or the permission was reset and the script hung behind a new dialog.
  else if (result.code === null) void askOnce(target);
  else if (!result.ok) errors.set(target, plain(result.stderr, 160));
  return result.ok ? result.stdout : "";
}

export function permissionHealth(): Health[] {
  if (platform.name !== "macos") return [];
  const part = "automation";
  const unasked = unaskedTerminals().join(" and ");
  if (unasked) {
    const detail = `Beckon cannot tell which tab of ${unasked} you are looking at`;
    return [
      { part, ok: false, detail, remedy: "Go to a session in it, and allow what macOS asks." },
    ];
  }
  const failed = [...errors].map(([target, error]) => `${target}: ${error}`).join("; ");
  if (failed) return [{ part, ok: false, detail: failed, remedy: "Use tmux in that terminal." }];
  const answers = [...ownAnswers()];
  const detail =
    answers.map(([target, answer]) => `${target} ${answer}`).join(", ") ||
    "macOS will ask at `install`, or at the first focus in Terminal, iTerm2 or Ghostty";
  const isAllAllowed = answers.every(([, answer]) => answer === "allowed");
  if (isAllAllowed) return [{ part, ok: true, detail, unproven: answers.length === 0 }];
  const remedy =
    "Allow it in System Settings, under Privacy & Security, Automation, then go to a session.";
  return [{ part, ok: false, detail, remedy }];
}

function askOnce(target: string): Promise<void> {
  return asking.getOrInsertComputed(target, () => ask(target).finally(() => asking.delete(target)));
}

async function ask(target: string): Promise<void> {
  // Asking for a name or a version would send no event.
  const script = `if application id "${target}" is running then
with timeout of ${ANSWER_LIMIT_S} seconds
tell application id "${target}" to count windows
end timeout
return true
end if`;
  const result = await run(["osascript", "-e", script], { timeoutMs: ANSWER_LIMIT_S * 1000 });
  if (result.stdout.trim() === "true") remember(target, "allowed");
  else if (isRefusal(result)) remember(target, "refused");
  // A dialog that nobody answered must not come again by itself.
  else if (!result.ok) remember(target, undefined);
}

function isRefusal({ stderr }: RunResult): boolean {
  return stderr.includes(NOT_PERMITTED);
}

function ownAnswers(): Map<string, Answer> {
  const own = readEntries().filter(({ asker }) => asker === responsibleApp());
  return new Map(own.map(({ target, answer }) => [target, answer]));
}

function remember(target: string, answer: Answer | undefined): void {
  const asker = responsibleApp();
  const entries = readEntries().filter((entry) => entry.asker !== asker || entry.target !== target);
  if (answer) entries.push({ asker, target, answer });
  try {
    writePrivate(answersFile(), JSON.stringify(entries));
  } catch {
    // On a full disk the next focus asks again, which shows no second dialog.
  }
}

function readEntries(): z.output<typeof entriesSchema> {
  return entriesSchema.safeParse(parseJson(readText(answersFile()))).data ?? [];
}

function answersFile(): string {
  return join(beckonPaths().home, "automation.json");
}
