import { join } from "node:path";
import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import type { Adapter, AdapterContext, Agent } from "../agent.ts";
import { EVENTS } from "../dialect.ts";
import { contextFill, cost, titled } from "../facts.ts";
import { maybe, number, text } from "../fields.ts";
import { type Dialect, readHook, showsWork, withoutState } from "../hooked.ts";
import { profileWatches } from "../profile-watches.ts";
import { Tracker } from "../tracker.ts";
import { Registry } from "./registry.ts";
import { withSessionId } from "./session-id.ts";
import { claudeSetup } from "./setup.ts";
import { freshMemory, transcript } from "./transcript.ts";

export const claude: Agent = {
  name: "claude",
  label: "Claude",
  setup: claudeSetup,
  program: {
    names: ["claude"],
    path: /@anthropic-ai\/claude-code\/|\/claude\/versions\/[^/]+$/,
    headless: /(^| )(-p|--print)( |$)/,
    utility:
      /^(mcp|daemon|agents|attach|doctor|update|install|plugins?|config|auth|setup-token|--chrome-native-host)( |$)/,
    pidVariable: "CLAUDE_PID",
  },
  blindSpots: [
    "The trust dialog at start-up shows as unknown",
    "Live cost needs `beckon install claude --status-line`",
  ],
  variables: ["CLAUDE_CODE_SESSION_ATTENDED"],
  lendsHooks: true,
  // A script may be only a launcher, which need not pass a flag on.
  prepareRun: ({ args, scripted }) => (scripted ? { args } : withSessionId(args)),
  adapt,
};

const usageSchema = z.object({
  context_window: maybe(z.object({ context_window_size: number, used_percentage: number })),
  cost: maybe(z.object({ total_cost_usd: number })),
  session_name: text,
});

const dialect: Dialect = {
  fields: (raw) => ({ turn_id: raw.prompt_id }),
  events: {
    ...EVENTS,
    // Stop lists the subagents that still run, and the newest list beats a counter.
    SubagentStart: () => [],
    StatusLine(_payload, _memory, raw) {
      const usage = usageSchema.parse(raw);
      return [
        ...cost(usage.cost?.total_cost_usd),
        ...contextFill(usage.context_window?.used_percentage, 100),
        ...titled(usage.session_name),
      ];
    },
  },
};

function adapt(context: AdapterContext): Adapter {
  const tracker = new Tracker(context, freshMemory, transcript);
  const upkeep = tracker.upkeep();
  const registry = new Registry(context, tracker);
  const watches = profileWatches(
    context,
    (profile) => join(profile, "sessions"),
    (profile) => registry.readFolder(profile),
  );

  return {
    resume: upkeep.resume,
    hook(call) {
      if (call.process && call.host === null) registry.readProcess(call.process);
      const hook = readHook(call, dialect, context, tracker);
      if (!hook) return undefined;
      const { tracked, event, payload, stamp } = hook;
      const { memory, subject } = tracked;
      tracked.catchUp();
      const evidence = context
        .rowOf(subject)
        ?.conversations.find(({ id }) => id === subject.conversation)?.evidence;
      // Hooks carry no time. Where the status file and the transcript speak, they tell a late hook from a new one.
      const late =
        evidence?.reading &&
        !payload.agent_id &&
        (memory.finished.includes(payload.turn_id ?? "") || /Compact$/.test(event));
      const facts: Fact[] = late ? withoutState(hook.facts()) : hook.facts();
      if (event === "SessionStart" && evidence?.reading) facts.length = 0;
      if (event === "UserPromptSubmit")
        memory.unrecordedPrompt = !late && payload.turn_id !== memory.turn;
      if (call.env.CLAUDE_CODE_SESSION_ATTENDED === "0" && !evidence?.reading)
        facts.push({ kind: "placed", surroundings: { headless: true } });
      const sized = event !== "StatusLine" && call.payload.context_window;
      const window = sized
        ? usageSchema.parse(call.payload).context_window?.context_window_size
        : undefined;
      if (window && window !== memory.window) {
        memory.window = window;
        facts.push(...contextFill(memory.tokens, window));
      }
      if (payload.turn_id && !payload.agent_id && facts.some(showsWork))
        memory.hookedWork = { turn: payload.turn_id, at: stamp.at };
      tracked.emit(stamp, facts);
      if (!payload.agent_id) tracked.follow(payload.transcript_path);
      return subject;
    },
    reconcile() {
      watches.update();
      upkeep.reconcile();
    },
    processDied(process) {
      upkeep.processDied(process);
      registry.readProcess(process);
    },
    stop() {
      watches.close();
      upkeep.stop();
    },
  };
}
