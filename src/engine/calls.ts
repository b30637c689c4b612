// What other programs tell the engine: an agent's hook, a tool's own report and `beckon run`.

import type { Agent, HookCall } from "../agents/agent.ts";
import { AGENTS, agentNamed } from "../agents/catalog.ts";
import { factsOfReport, parseReport } from "../agents/custom.ts";
import { asText } from "../agents/fields.ts";
import { subjectOf } from "../sessions/row.ts";
import type { Fact, ProcessId, Subject } from "../sessions/signal.ts";
import { plain } from "../sessions/words.ts";
import { type AgentProcesses, idOf } from "./agent-processes.ts";
import { processOfEndedCaller, withLocalPid } from "./caller.ts";
import { type HookRequest, originOf, remoteProcess, terminalOfCall } from "./origin.ts";
import type { EngineParts } from "./parts.ts";
import type { Runners } from "./runner.ts";

const LENDERS = AGENTS.filter(({ sharesHooks }) => sharesHooks);
const BORROWERS = AGENTS.filter(({ sentSharedHook }) => sentSharedHook);

/** A process that `beckon run` is about to turn into an agent. */
export interface Launch {
  pid: number;
  agent: string;
  headless?: boolean | undefined;
  sessionId?: string | undefined;
  name?: string | undefined;
  mute?: boolean | undefined;
}

export function takeHook(
  parts: EngineParts,
  runners: Runners,
  named: Agent,
  sent: HookRequest,
): void {
  const request = withLocalPid(parts.processes, named, sent);
  const { agent, server, ...origin } = originOf(parts.processes, named, request);
  const process = origin.process ?? (server ? null : processOfEndedCaller(parts, agent, request));
  const at = parts.world.now();
  const call = { ...request, process, server, at };
  if (agent.sharesHooks && isBorrowersSession(parts, agent, call)) return;
  parts.profiles.learnFromHook(agent, call);
  const subject = runners.named(agent.name)?.hook(call);
  if (subject && !server) placeByCall(parts, subject, request, at);
  if (subject && agent.sentSharedHook) removeLendersRow(parts, agent, subject);
}

/** An editor's chat can run its own agent's hooks and those that another lends, with no sign of it. */
function isBorrowersSession(
  { roster }: EngineParts,
  lender: Agent,
  { host, payload }: HookCall,
): boolean {
  const conversation = asText(payload.session_id);
  return BORROWERS.some(
    ({ name }) =>
      name !== lender.name &&
      roster.withConversation({ agent: name, host, conversation, process: null }),
  );
}

/** The borrowed hook may have come first. */
function removeLendersRow({ roster }: EngineParts, borrower: Agent, subject: Subject): void {
  for (const { name } of LENDERS) {
    const row = name !== borrower.name && roster.withConversation({ ...subject, agent: name });
    if (row && !row.process) roster.remove(row);
  }
}

export function takeReport(parts: EngineParts, request: HookRequest): void {
  const { world, roster, processes, intake } = parts;
  const report = parseReport(request.payload);
  const { host } = request;
  const process = report.pid ? reportedProcess(processes, host, report.pid) : null;
  const subject = { agent: "custom", host, conversation: report.session, process };
  const conversation = roster.find(subject)?.conversations.find(({ id }) => id === report.session);
  const at = world.now();
  const facts = factsOfReport(report, Boolean(conversation?.evidence.closed));
  intake.emit(subject, { at, source: "hook" }, facts);
  placeByCall(parts, subject, request, at);
}

export function takeLaunch(
  { world, roster, processes, intake }: EngineParts,
  { pid, agent, headless, sessionId, name, mute }: Launch,
): boolean {
  const hasAdapter = agentNamed(agent) !== undefined;
  const [info] = processes.line(pid);
  const row = info && intake.found(hasAdapter ? agent : "custom", idOf(info));
  if (!row) return false;
  const now = world.now();
  const surroundings = {
    ...(hasAdapter ? {} : { alias: plain(agent, 40) }),
    ...(headless ? { headless } : {}),
  };
  // This gives the row its conversation, and claims no state for it.
  const named: Fact[] = sessionId ? [{ kind: "lost" }] : [];
  const facts: Fact[] = [...named, { kind: "placed", surroundings }];
  intake.emit(subjectOf(row, sessionId), { at: now, source: "process" }, facts);
  if (name) roster.act(row, { kind: "rename", name }, now);
  if (mute) roster.act(row, { kind: "mute" }, now);
  return true;
}

function reportedProcess(
  processes: AgentProcesses,
  host: string | null,
  pid: number,
): ProcessId | null {
  if (host !== null) return remoteProcess(pid);
  const [info] = processes.line(pid);
  return info ? idOf(info) : null;
}

/** A hook sees the agent's variables also where the system does not show them. */
function placeByCall(
  { roster, processes, intake }: EngineParts,
  subject: Subject,
  request: HookRequest,
  at: number,
): void {
  const variables = Object.entries(request.env);
  const hasClue = request.pid !== null || variables.length > 0;
  const row = hasClue ? roster.find(subject) : undefined;
  // The variables of a session that is shown elsewhere are not those of its window.
  if (!row || row.surroundings.viewer !== undefined) return;
  const known = row.surroundings.terminal;
  // A row with no process ends with its terminal, so it follows its reporter to another one.
  const followsCaller = !row.process && request.pid !== null && request.host === null;
  const hasKnownVariables = known && variables.every(([name, value]) => known.env[name] === value);
  if (hasKnownVariables && !followsCaller) return;
  const terminal =
    known && row.process
      ? { ...known, env: { ...known.env, ...request.env } }
      : terminalOfCall(processes, request);
  const standsBetter = !terminal.leader && known?.leader && processes.lives(known.leader);
  if ((hasKnownVariables && standsBetter) || Bun.deepEquals(terminal, known)) return;
  intake.emit(subject, { at, source: "hook" }, [{ kind: "placed", surroundings: { terminal } }]);
}
