import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Fact } from "../../sessions/signal.ts";
import type { Adapter, AdapterContext, Agent } from "../agent.ts";
import { EVENTS, type Handler } from "../dialect.ts";
import { asText } from "../fields.ts";
import { type Dialect, readHook } from "../hooked.ts";
import { profileWatches } from "../profile-watches.ts";
import { Tracker } from "../tracker.ts";
import { folderOf, listIn, openSessions } from "./open-sessions.ts";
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
    utility: /^(login|update|version|help|plugin|mcp|app|env|svc|job|deploy)( |$)/,
    pidVariable: "COPILOT_LOADER_PID",
  },
  blindSpots: [
    "The trust dialog at start-up shows as unknown",
    "On a remote host, interrupts and errors are not seen",
  ],
  ranOthersHook: ({ payload, env }) =>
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
  // A subagent's hooks carry its own id as the session's.
  fields: (raw) => ({
    session_id:
      (raw.sessionId === raw.agentId && raw.parentAgentId) || raw.sessionId || raw.session_id,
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
    // Under these names it runs a project's Claude Code hooks. Its PermissionRequest fires when nobody is asked, too.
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

function adapt(context: AdapterContext): Adapter {
  const tracker = new Tracker<Memory>(context, () => ({ calls: [], tools: new Map() }), transcript);
  const upkeep = tracker.upkeep();
  const watches = profileWatches(context, listIn, openSessions(context, tracker));

  return {
    ...upkeep,
    hook(call) {
      const hook = readHook(call, dialect, context, tracker);
      if (!hook) return undefined;
      const { tracked, payload, stamp } = hook;
      const { subject } = tracked;
      // The parent of a nested subagent is no session either.
      if (
        payload.agent_id &&
        !context.rowOf(subject)?.conversations.some(({ id }) => id === subject.conversation)
      )
        return undefined;
      // Hooks name no call. The transcript does, so where it is followed they only bring the news sooner.
      const sooner = (fact: Fact): Fact[] => {
        if (fact.kind === "tool-started") return fact.actor ? [] : [{ kind: "worked" }];
        return fact.kind === "asked"
          ? [{ kind: "asked", id: "notice", reason: fact.reason, echo: true }]
          : [fact];
      };
      tracked.emit(stamp, tracked.following ? hook.facts().flatMap(sooner) : hook.facts());
      if (!tracked.following && subject.conversation !== null && subject.host === null) {
        const folder = context
          .profiles()
          .map((profile) => folderOf(profile, subject.conversation ?? ""))
          .find((path) => path && existsSync(path));
        tracked.follow(folder && join(folder, "events.jsonl"));
      }
      return subject;
    },
    reconcile() {
      watches.update();
      upkeep.reconcile();
    },
    stop() {
      watches.close();
      upkeep.stop();
    },
  };
}
