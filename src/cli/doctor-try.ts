// `doctor --try`: uses the icon, a notification, focus and presence, through the real watcher.
import { arch, release } from "node:os";
import { version } from "../../package.json";
import { loadConfig } from "../config/load.ts";
import { ask, liveEndpoint } from "../http/client.ts";
import type { Visit } from "../http/service.ts";
import { platform } from "../platform/current.ts";
import { beckonPaths } from "../platform/paths.ts";
import { writeLauncher } from "../setup/launcher.ts";
import { Failure } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import { waitFor } from "../system/wait.ts";
import { currentDesktop } from "../terminals/desktops/index.ts";
import { openTerminal } from "../terminals/open/open.ts";
import { startDetached } from "./detach.ts";
import { withoutQuotations } from "./doctor-secrets.ts";
import { healthReport } from "./health.ts";
import { jsonText } from "./json.ts";
import { rowOf, setState, startHere } from "./stand-in.ts";
import { stopWatcher } from "./stop.ts";

export interface Trial {
  part: string;
  result: "passed" | "failed" | "not checked";
  detail: string;
  remedy?: string | undefined;
}

/** The made-up agent in the user's terminal, and the one in a window that the trial opens. */
const HERE = `trial-${process.pid}-here`;
const THERE = `trial-${process.pid}-there`;
const WAITING = { everyMs: 100, limitMs: 15_000 };
const MARKS = { passed: "✓", failed: "✗", "not checked": "–" };
const SEE_TERMINALS = "docs/terminals.md says what each terminal needs.";
const PRESENCE_REMEDY = "Press a key, run this again, and stay out of other windows meanwhile.";

export async function tryOut(asJson: boolean): Promise<number> {
  if (!asJson) console.error("Trying it with two made-up agents. A window will open and close.\n");
  const wasRunning = (await liveEndpoint()) !== null;
  if (!wasRunning) await startDetached();
  const trials = await tryAll().finally(() => wasRunning || stopWatcher());
  const about = {
    version,
    system: `${platform.name} ${/^[\d.]*/.exec(release())?.[0]} ${arch()}`,
    desktop: currentDesktop()?.name ?? "no desktop",
  };
  const ok = trials.every(({ result }) => result !== "failed");
  const lines = trials.map(
    ({ part, result, detail, remedy }) =>
      `${MARKS[result]} ${part} ${result}: ${detail}${remedy ? `\n    → ${remedy}` : ""}`,
  );
  const heading = `Beckon ${Object.values(about).join(", ")}`;
  console.log(asJson ? jsonText({ ok, ...about, trials }) : [heading, ...lines].join("\n"));
  return ok ? 0 : 1;
}

async function tryAll(): Promise<Trial[]> {
  await ask("POST", "/v1/test-notification");
  const inTerminal = await tryTerminal();
  const healthOf = async (name: string) =>
    (await healthReport()).health.find(({ part }) => part === name);
  await waitFor(async () => (await healthOf("tray"))?.detail !== "starting", WAITING);
  return [
    judge("icon", await healthOf("tray")),
    judge("notification", await healthOf("notifications")),
    ...inTerminal,
  ];
}

function judge(part: string, health: Health | undefined): Trial {
  if (!health) return { part, result: "not checked", detail: "the watcher does not tell" };
  const { ok, unproven, detail, remedy } = health;
  const ifWell = unproven ? "not checked" : "passed";
  return {
    part,
    result: ok ? ifWell : "failed",
    detail: withoutQuotations(detail),
    remedy: remedy && withoutQuotations(remedy),
  };
}

async function tryTerminal(): Promise<Trial[]> {
  const notChecked = (detail: string): Trial[] =>
    ["focus", "presence"].map((part) => ({ part, result: "not checked", detail }));
  if (!currentDesktop()) return notChecked("there is no desktop");
  if (!process.stdin.isTTY) return notChecked("this does not run in a terminal");
  await startHere(HERE);
  try {
    if (!(await openSecondAgent())) return notChecked("no second terminal window opens");
    const away = await visit(THERE, HERE);
    const back = await visit(HERE, THERE);
    const focus = judgeFocus(away.jump, back.jump);
    return [focus, await judgePresence(focus, away.isNoticed && back.isNoticed)];
  } finally {
    for (const session of [HERE, THERE]) await remove(session);
  }
}

async function openSecondAgent(): Promise<boolean> {
  try {
    // A new window may not get this one's variables, which the launcher keeps.
    await openTerminal({ command: [writeLauncher(), "stand-in", THERE] });
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
  return (await waitFor(() => rowOf(THERE), WAITING)) !== undefined;
}

/** Goes to one agent, and lets both wait. Only the one that is not in front may then count. */
async function visit(target: string, other: string): Promise<{ jump: Visit; isNoticed: boolean }> {
  for (const session of [other, target]) await setState(session, "working");
  const jump = await ask<Visit>("POST", `/v1/sessions/${(await rowOf(target))?.id}/focus`);
  if (jump.reached !== "pane") return { jump, isNoticed: false };
  for (const session of [target, other]) await setState(session, "blocked");
  const counts = async (session: string) => (await rowOf(session))?.needsAttention;
  const onlyOtherCounts = async () => (await counts(other)) && (await counts(target)) === false;
  return { jump, isNoticed: (await waitFor(onlyOtherCounts, WAITING)) === true };
}

function judgeFocus(away: Visit, back: Visit): Trial {
  const part = "focus";
  const short = [back, away].find(({ reached }) => reached !== "pane");
  if (!short) return { part, result: "passed", detail: "went to a new window, and back here" };
  const goal = short === back ? "this terminal" : "a new terminal window";
  return {
    part,
    result: "failed",
    detail: `a jump to ${goal} reached ${short.reached === "window" ? "only the window" : "nothing"}`,
    remedy: `${withoutQuotations(short.remedy ?? "")} ${SEE_TERMINALS}`.trim(),
  };
}

async function judgePresence(focus: Trial, isNoticed: boolean): Promise<Trial> {
  const part = "presence";
  const { config } = await loadConfig(beckonPaths().config);
  if (config?.presence === false) return { part, result: "not checked", detail: "switched off" };
  if (focus.result !== "passed") return { part, result: "not checked", detail: "it needs focus" };
  if (isNoticed)
    return {
      part,
      result: "passed",
      detail: "the agent in front did not count, and the other did",
    };
  const detail = "the terminal in front was not told from the other";
  return { part, result: "failed", detail, remedy: `${PRESENCE_REMEDY} ${SEE_TERMINALS}` };
}

async function remove(session: string): Promise<void> {
  if (await rowOf(session)) await setState(session, "exited");
}
