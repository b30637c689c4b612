import { existsSync } from "node:fs";
import type { Fact } from "../../sessions/signal.ts";
import type { Adapter, AdapterContext, Agent } from "../agent.ts";
import { EVENTS } from "../dialect.ts";
import { type Dialect, type ReadHook, readHook, withoutState } from "../hooked.ts";
import { profileWatches } from "../profile-watches.ts";
import { Tracker } from "../tracker.ts";
import { onlyTerminalIn } from "./binding.ts";
import { Locks, locksIn } from "./locks.ts";
import { commandEnded, freshMemory, type Memory, rollout } from "./rollout.ts";
import { Server, socketIn } from "./server.ts";
import { codexSetup } from "./setup.ts";

export const codex: Agent = {
  name: "codex",
  label: "Codex",
  setup: codexSetup,
  program: {
    names: ["codex"],
    headless: /^(exec|e|review)( |$)/,
    server: /(^| )(app-server|mcp-server)( |$)/,
    utility:
      /^(login|logout|mcp|sandbox|apply|completion|debug|features|agents|--codex-run-as\S*)( |$)/,
  },
  blindSpots: [
    "Without the shared server, an approved command looks blocked until it ends or you look at it, and an MCP form is not seen",
  ],
  adapt,
};

const {
  PreCompact,
  PostCompact,
  UserPromptSubmit,
  PreToolUse,
  PermissionRequest,
  PostToolUse,
  Stop,
  Interrupt,
} = EVENTS;
const dialect: Dialect = {
  several: true,
  events: {
    ...{
      PreCompact,
      PostCompact,
      UserPromptSubmit,
      PreToolUse,
      PermissionRequest,
      PostToolUse,
      Stop,
      Interrupt,
    },
    SubagentStart: EVENTS.SubagentStart,
    SubagentStop: EVENTS.SubagentStop,
    SessionStart: EVENTS.SessionStart,
    // It also comes when a thread is resumed or cleared, so it says nothing of the terminal.
    SessionEnd: () => [{ kind: "closed", leaving: false }],
  },
};

function adapt(context: AdapterContext): Adapter {
  const tracker = new Tracker(context, freshMemory, rollout);
  const upkeep = tracker.upkeep();
  const locks = new Locks(context, tracker);
  const servers = new Map<string, Server>();
  let starting = true;

  function readLocks(profile: string): void {
    const loaded = locks.read(profile, (thread) => !!servers.get(profile)?.holds(thread));
    // The server takes its name from its first client, so Beckon waits until a terminal has been there.
    if (!loaded || servers.has(profile) || !existsSync(socketIn(profile))) return;
    servers.set(
      profile,
      new Server(context, tracker, profile, starting, () => servers.delete(profile)),
    );
  }
  const watches = profileWatches(context, locksIn, readLocks);

  return {
    ...upkeep,
    hook(call) {
      const hook = readHook(call, dialect, context, tracker);
      if (!hook) return undefined;
      const { tracked, event, payload, stamp } = hook;
      const { memory } = tracked;
      if (call.server && !memory.fed && !tracked.subject.process && event !== "SessionEnd") {
        tracked.subject = { ...tracked.subject, process: onlyTerminalIn(context, payload.cwd) };
      }
      // The feed tells when a thread is loaded and unloaded, and in order.
      if (memory.fed && event.startsWith("Session")) return tracked.subject;
      // SessionStart comes with the first prompt, after the rollout has begun the turn. Who reviews requests is in there too.
      if (event !== "SessionEnd" && !tracked.following)
        tracked.emit({ ...stamp, at: 1 }, [{ kind: "opened" }]);
      tracked.follow(
        payload.transcript_path,
        event === "SubagentStop" ? undefined : payload.agent_id,
      );
      tracked.catchUp();
      tracked.emit(stamp, [
        ...factsOf(hook),
        ...(call.server ? [{ kind: "details", details: { server: call.server } } as const] : []),
      ]);
      return tracked.subject;
    },
    reconcile() {
      watches.update();
      // A rollout can appear, and a lost server come back, with no change among the locks.
      if (!starting && context.running().length > 0) context.profiles().forEach(readLocks);
      starting = false;
      upkeep.reconcile();
    },
    stop() {
      watches.close();
      for (const server of servers.values()) server.close();
      upkeep.stop();
    },
  };
}

function factsOf({ tracked, event, payload, facts: read }: ReadHook<Memory>): Fact[] {
  const { fed, autoReview, finished } = tracked.memory;
  const { tool_use_id: call, turn_id: turn = "" } = payload;
  if (fed && event.startsWith("Subagent")) return [];
  const late = finished.includes(turn) || (event === "PreToolUse" && finished.includes(call ?? ""));
  const facts = (late ? withoutState(read()) : read()).flatMap((fact): Fact[] => {
    if (fact.kind === "opened")
      return [{ kind: "opened", again: fact.again && !tracked.following }];
    if (fact.kind === "task") return late && fact.running ? [] : [fact];
    return fact.kind === "asked" && (fed || (autoReview && fact.reason === "permission"))
      ? []
      : [fact];
  });
  if (!call || payload.tool_name !== "Bash") return facts;
  if (event === "PostToolUse") return [...facts, commandEnded(call)];
  // A command that is left running fires no hook at its end, so only a followed rollout can tell that it is over.
  const lasts = event === "PreToolUse" && !late && tracked.following && !payload.agent_id;
  return lasts
    ? [...facts, { kind: "task", task: { id: call, kind: "command" }, running: true }]
    : facts;
}
