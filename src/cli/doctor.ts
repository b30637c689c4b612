import { arch, release } from "node:os";
import { version } from "../../package.json";
import { EXAMPLE_AGENT } from "../agents/catalog.ts";
import { loadConfig } from "../config/load.ts";
import { platform } from "../platform/current.ts";
import { beckonPaths } from "../platform/paths.ts";
import { formatSpan, plain } from "../sessions/words.ts";
import { loginEnabled, loginItem } from "../setup/login.ts";
import { editorsHealth } from "../setup/vscode-extension.ts";
import { Failure, messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import { diagnose } from "../terminals/diagnose.ts";
import type { Command } from "./command.ts";
import { type AgentCheck, checkAgents } from "./doctor-agents.ts";
import { withoutSecrets } from "./doctor-secrets.ts";
import { healthReport } from "./health.ts";
import { jsonText } from "./json.ts";

const NO_AGENTS = `none was found. Install one, or name it: \`beckon install ${EXAMPLE_AGENT}\``;
const NOT_CHECKED = "Tray, notifications and round trips are checked only while it runs.";

const doctor: Command = async ({ options }) => {
  if (options.try) return (await import("./doctor-try.ts")).tryOut(options.json === true);
  const report = await healthReport(5000).catch((error: Error) => error);
  const running = report instanceof Error ? null : report;
  const [agents, focus, login] = await Promise.all([
    checkAgents(running),
    diagnose(),
    loginEnabled(),
  ]);
  const loginLacks = await loginItem.lacks?.();
  const checks: Health[] = [
    ...(running
      ? [{ part: "watcher", ok: true, detail: `running, pid ${running.pid}` }, ...running.health]
      : await whileStopped(report)),
    ...focus,
    ...(await editorsHealth()),
    {
      part: "login item",
      ok: true,
      unproven: !login || Boolean(loginLacks),
      remedy: loginLacks,
      detail: login ? loginItem.place : "off; `beckon switch login on` adds it",
    },
  ].map(withoutSecrets);
  const allChecks = [...checks, ...agents.flatMap((agent) => agent.faults)];
  const faults = allChecks.filter(({ ok }) => !ok).length;
  const about = { version, bun: Bun.version, system: `${platform.name} ${release()} ${arch()}` };
  const lines = [
    `Beckon ${about.version}, Bun ${about.bun}, ${about.system}`,
    ...checks.map(checkLine),
    "",
    ...(agents.length > 0
      ? agents.map((agent) => agentLines(agent, running !== null))
      : [`– agents: ${NO_AGENTS}`]),
  ];
  console.log(
    options.json ? jsonText({ ok: faults === 0, ...about, checks, agents }) : lines.join("\n"),
  );
  if (faults > 0)
    throw new Failure(
      `${faults} ${faults === 1 ? "fault was" : "faults were"} found.`,
      "Each comes with its remedy.",
    );
  return 0;
};

export default doctor;

async function whileStopped(error: unknown): Promise<Health[]> {
  const { mistake } = await loadConfig(beckonPaths().config);
  const detail = `${messageOf(error)} ${NOT_CHECKED}`;
  return [
    {
      part: "watcher",
      ok: false,
      detail,
      remedy: (error instanceof Failure && error.remedy) || "Run `beckon start`.",
    },
    ...(mistake ? [{ part: "settings", ok: false, detail: mistake, remedy: "Fix the file." }] : []),
  ];
}

/** A tick is only for what was seen to work. */
function markOf(ok: boolean, unproven = false): string {
  if (!ok) return "✗";
  return unproven ? "–" : "✓";
}

function checkLine({ part, ok, unproven, detail, remedy }: Health): string {
  return `${markOf(ok, unproven)} ${part}: ${plain(detail, 600)}${remedyLine(remedy)}`;
}

function remedyLine(remedy: string | undefined): string {
  return remedy ? `\n    → ${plain(remedy, 600)}` : "";
}

function agentLines(check: AgentCheck, isWatched: boolean): string {
  const { label, installed, trusted, lastEventAt, roundTrip, blindSpots, faults } = check;
  const facts = [
    check.version ?? "version unknown",
    installed ? "hooks installed" : "no hooks",
    trusted !== null && (trusted ? "trusted" : "not trusted"),
    roundTrip !== null && (roundTrip ? "a test call arrived" : "a test call was lost"),
    lastEventAt
      ? `last event ${formatSpan(Date.now() - Date.parse(lastEventAt))} ago`
      : isWatched && "nothing heard from it since Beckon started",
  ];
  // The fine print would bury the remedy of an agent that is not set up at all.
  const spots = installed || faults.length === 0 ? blindSpots : [];
  return [
    `${markOf(faults.length === 0, !check.works)} ${label}: ${facts.filter(Boolean).join(", ")}`,
    ...faults.map(({ detail, remedy }) => `    ${plain(detail, 600)}${remedyLine(remedy)}`),
    ...(check.newerThan
      ? [`    Newer than ${check.newerThan}, the newest that Beckon was run with.`]
      : []),
    ...spots.map((spot) => `    Blind spot: ${spot}`),
  ].join("\n");
}
