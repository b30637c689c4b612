import { join } from "node:path";
import type { Fact } from "../../sessions/signal.ts";
import { adoptTranscripts, modifiedAt } from "../adopt.ts";
import type { Adapter, AdapterContext, HookCall, RunningAgent } from "../agent.ts";
import { Conversations } from "../conversations.ts";
import { EVENTS } from "../dialect.ts";
import { causeOfStatus } from "../facts.ts";
import { asText } from "../fields.ts";
import { hooksAndTranscript } from "../hooks-and-transcript.ts";
import { processSubject } from "../process-subject.ts";
import { profileWatches } from "../profile-watches.ts";
import type { Dialect, ReadHook } from "../read-hook.ts";
import { titleReader } from "../title-file.ts";
import { ToolCalls } from "../tool-calls.ts";
import { isTrusted, places, titleFile, transcriptIn } from "./files.ts";
import { type Memory, transcript } from "./transcript.ts";

/** Its log is written in bursts, and one search of the process table for each is enough. */
const SEARCH_PAUSE_MS = 2000;
/** The first search after Beckon's start is over by then. */
const FIRST_SEARCH_MS = 1000;

const dialect: Dialect = {
  events: {
    ...EVENTS,
    PermissionResult: ({ tool_use_id: id, agent_id }) => [
      id ? { kind: "answered", id } : { kind: "answered", actor: agent_id ?? null },
    ],
  },
  fields: (raw) => ({
    agent_id: raw.agent_id === "main" ? undefined : raw.agent_id,
    // A request has an id of its own, by which the transcript knows it too.
    tool_use_id: raw.id ?? raw.tool_call_id,
  }),
};

export function adapt(context: AdapterContext): Adapter {
  const fresh = (): Memory => ({
    calls: [],
    tools: new ToolCalls(),
    subagents: new Set(),
    startedSubagents: 0,
  });
  const conversations = new Conversations(context, fresh, transcript);
  const adapter = hooksAndTranscript(context, conversations, {
    dialect,
    factsOf,
    transcriptOf({ followed: { cwd, subject } }) {
      const { conversation } = subject;
      return cwd && conversation ? transcriptIn(context.profiles(), cwd, conversation) : undefined;
    },
  });
  const readTitles = titleReader(context, conversations, titleFile);

  let searchedAt = 0;
  const logIn = (profile: string): string => join(profile, "logs", "kimi-code.log");
  // No hook fires before the first prompt. A line in the log is the first sign of a launch.
  const watches = profileWatches(context, logIn, (profile) => {
    const writtenAt = modifiedAt(logIn(profile));
    if (writtenAt < Math.max(context.startedAt, searchedAt + SEARCH_PAUSE_MS)) return;
    searchedAt = writtenAt;
    markReady(context, context.running(true));
  });

  return {
    ...adapter,
    reconcile() {
      watches.update();
      adapter.reconcile?.();
      adoptTranscripts(context, conversations, places);
      markReady(context, context.running());
      readTitles();
    },
    stop() {
      watches.close();
      adapter.stop?.();
    },
  };
}

/** A process that began while Beckon watched, and has no session, waits for its first prompt. */
function markReady(context: AdapterContext, running: readonly RunningAgent[]): void {
  for (const { pid, start, cwd } of running) {
    const subject = processSubject(context, { pid, start });
    const row = context.rowOf(subject);
    const isNew = (row?.foundAt ?? context.now()) - context.startedAt > FIRST_SEARCH_MS;
    if (!isNew || row?.conversations.length) continue;
    // In any other folder a dialog comes first.
    if (cwd && isTrusted(context.profiles(), cwd))
      context.emit(subject, { at: context.now(), source: "process" }, [{ kind: "opened" }]);
  }
}

function factsOf(hook: ReadHook<Memory>, raw: HookCall["payload"]): Fact[] {
  const { memory } = hook.followed;
  // No field tells the end of a subagent's turn from that of its parent's (2.1.0).
  const mayBeSubagents =
    memory.startedSubagents > 0 ||
    memory.subagents.size > 0 ||
    memory.calls.some(({ tool }) => tool === "Agent");
  switch (hook.event) {
    case "SubagentStart":
      memory.startedSubagents++;
      return [];
    case "SubagentStop":
      memory.startedSubagents = Math.max(0, memory.startedSubagents - 1);
      return [];
    case "Stop":
      return mayBeSubagents ? [] : hook.facts();
    case "StopFailure": {
      const cause = causeOfStatus(Number.parseInt(asText(raw.error_message), 10));
      return mayBeSubagents ? [] : [{ kind: "ended", outcome: "errored", cause }];
    }
    case "UserPromptSubmit":
    case "Interrupt":
      // A subagent that fails or is stopped has no SubagentStop, and its call no end.
      if (raw.is_steer !== true) Object.assign(memory, { startedSubagents: 0, calls: [] });
      return hook.facts();
    case "PermissionRequest":
      return hook.facts().map((fact) => (fact.kind === "asked" ? { ...fact, paired: true } : fact));
    default:
      return hook.facts();
  }
}
