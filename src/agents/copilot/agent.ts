import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Fact } from "../../sessions/signal.ts";
import type { Adapter, AdapterContext, Agent } from "../agent.ts";
import { Conversations } from "../conversations.ts";
import { EVENTS, type Handler } from "../dialect.ts";
import { asText } from "../fields.ts";
import { profileWatches } from "../profile-watches.ts";
import { type Dialect, readHook } from "../read-hook.ts";
import { subcommands } from "../subcommands.ts";
import { titleReader } from "../title-file.ts";
import { ToolCalls } from "../tool-calls.ts";
import { folderOf, listIn, openSessions, titleFile } from "./open-sessions.ts";
import { copilotSetup } from "./setup.ts";
import { type Memory, transcript } from "./transcript.ts";

export const copilot: Agent = {
  name: "copilot",
  label: "Copilot",
  setup: copilotSetup,
  program: {
    names: ["copilot"],
    path: /@github\/copilot(-[\w-]+)?\/(npm-loader\.js|index\.js|copilot(\.exe)?)$/,
    headless: /(^| )(-p|--prompt)([ =]|$)/,
    utility: subcommands(`app completion config deploy env help instruction job login lsp mcp
      memories plugin sandbox sessions skill svc update version`),
    pidVariable: "COPILOT_LOADER_PID",
  },
  resumeCommand: ["copilot", "--resume"],
  blindSpots: [
    "A resumed session shows as unknown until its first prompt",
    "On a host that sends hooks alone, interrupts and errors are not seen",
  ],
  sentSharedHook: ({ payload, env }) =>
    (!!env.COPILOT_LOADER_PID && !env.CLAUDE_PID) ||
    /events\.jsonl$/.test(asText(payload.transcript_path)) ||
    "hookName" in payload,
  adapt,
};

const { SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, Notification } =
  EVENTS;

const agentStop: Handler = ({ agent_id }) => (agent_id ? [] : [{ kind: "ended", outcome: "done" }]);

const dialect: Dialect = {
  several: true,
  fields: (raw) => ({
    session_id: sessionOf(raw),
    agent_id: raw.agentId ?? raw.agent_id,
    tool_name: raw.toolName ?? raw.tool_name,
    tool_input: raw.toolArgs ?? raw.tool_input,
  }),
  events: {
    sessionStart: EVENTS.SessionStart,
    // /clear gives the same reason as /exit.
    sessionEnd: ({ reason }) => [{ kind: "closed", leaving: reason !== "user_exit" }],
    userPromptSubmitted: EVENTS.UserPromptSubmit,
    preToolUse: EVENTS.PreToolUse,
    // The notice of a subagent's request names no subagent, so any tool's end may answer it.
    postToolUse: (payload, memory) => [
      ...EVENTS.PostToolUse(payload, memory),
      { kind: "answered", id: "notice" },
    ],
    postToolUseFailure: EVENTS.PostToolUseFailure,
    notification: EVENTS.Notification,
    agentStop,
    // Under these names it runs a project's Claude Code hooks. PermissionRequest is left out,
    // since it also fires when nobody is asked.
    ...{
      SessionStart,
      SessionEnd,
      UserPromptSubmit,
      PreToolUse,
      PostToolUse,
      Notification,
      Stop: agentStop,
    },
  },
};

/** A subagent's hooks carry its own id as the session's. */
function sessionOf(raw: Record<string, unknown>): unknown {
  const isSubagent = raw.sessionId === raw.agentId && raw.parentAgentId;
  return isSubagent ? raw.parentAgentId : raw.sessionId || raw.session_id;
}

/** Hooks name no call. The transcript does, so beside it they only bring the news sooner. */
function besideTranscript(fact: Fact): Fact[] {
  if (fact.kind === "tool-started") return fact.actor ? [] : [{ kind: "worked" }];
  if (fact.kind === "asked")
    return [{ kind: "asked", id: "notice", reason: fact.reason, echo: true }];
  return [fact];
}

function transcriptOf(context: AdapterContext, session: string): string | undefined {
  const folders = context.profiles().flatMap((profile) => folderOf(profile, session) ?? []);
  const folder = folders.find((path) => existsSync(path));
  return folder && join(folder, "events.jsonl");
}

function adapt(context: AdapterContext): Adapter {
  const conversations = new Conversations<Memory>(
    context,
    () => ({ calls: [], tools: new ToolCalls() }),
    transcript,
  );
  const lifecycle = conversations.lifecycle();
  const readTitles = titleReader(context, conversations, titleFile);
  const readList = openSessions(context, conversations);
  const watches = profileWatches(context, listIn, (profile) => {
    readList(profile);
    readTitles();
  });

  return {
    ...lifecycle,
    hook(call) {
      const hook = readHook(call, dialect, context, conversations);
      if (!hook) return undefined;
      const { followed, payload, stamp } = hook;
      const { subject } = followed;
      const inRow = context.rowOf(subject)?.conversations ?? [];
      const isKnown = inRow.some(({ id }) => id === subject.conversation);
      // The parent of a nested subagent is a subagent too, and no session.
      if (payload.agent_id && !isKnown) return undefined;
      // In autopilot it stops and prompts itself again, many times in one turn.
      const isAutopilotsStop = followed.memory.autopilot && /^(agent)?Stop$/.test(hook.event);
      const facts = isAutopilotsStop ? [] : hook.facts();
      followed.emit(stamp, followed.hasTranscript ? facts.flatMap(besideTranscript) : facts);
      if (!followed.hasTranscript && subject.conversation !== null && subject.host === null)
        followed.followTranscript(transcriptOf(context, subject.conversation));
      return subject;
    },
    reconcile() {
      watches.update();
      lifecycle.reconcile();
      readTitles();
    },
    stop() {
      watches.close();
      lifecycle.stop();
    },
  };
}
