// The Automation permission. The first Apple event to an application raises a dialog, which goes
// when the event times out. So only a focus may send that event, and the answer is remembered.
import { join } from "node:path";
import * as z from "zod/mini";
import { platform } from "../../platform/current.ts";
import { responsibleApp } from "../../platform/macos/identity.ts";
import { beckonPaths } from "../../platform/paths.ts";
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

export function mayAutomate(target: string): boolean {
  return ownAnswers().get(target) === "allowed";
}

/** Lets macOS ask the user. It shows its dialog only once, and afterwards answers by itself. */
export async function askToAutomate(target: string): Promise<void> {
  if (mayAutomate(target)) return;
  const answered = asking.get(target) ?? ask(target).finally(() => asking.delete(target));
  asking.set(target, answered);
  await Promise.race([answered, Bun.sleep(FOCUS_WAIT_MS)]);
}

/** Runs a script for an application that the user has allowed, and notices when that has ended. */
export async function automate(target: string, script: string, ...args: string[]): Promise<string> {
  const result = await run(["osascript", "-e", script, ...(args.length ? ["--", ...args] : [])]);
  if (isRefusal(result)) remember(target, "refused");
  // After a reset of the permission, the script hangs behind a new dialog.
  else if (result.code === null) remember(target, undefined);
  return result.ok ? result.stdout : "";
}

export function permissionHealth(): Health[] {
  if (platform.name !== "macos") return [];
  const part = "automation";
  const answers = [...ownAnswers()];
  const detail =
    answers.map(([target, answer]) => `${target} ${answer}`).join(", ") ||
    "macOS will ask at the first focus in Terminal, iTerm2 or Ghostty";
  const isAllAllowed = answers.every(([, answer]) => answer === "allowed");
  if (isAllAllowed) return [{ part, ok: true, detail, unproven: answers.length === 0 }];
  const remedy =
    "Allow it in System Settings, under Privacy & Security, Automation, then go to a session.";
  return [{ part, ok: false, detail, remedy }];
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
