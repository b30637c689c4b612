// An agent is a description. This is the one driver that runs it.
import type { Fact, Stamp, Subject } from "../sessions/signal.ts";
import type { Adapter, AdapterContext, Agent, HookCall } from "./agent.ts";
import type { AgentSetup } from "./agent-setup.ts";
import { Conversations } from "./conversations.ts";
import type { Payload } from "./dialect.ts";
import type { FollowedConversation, Transcript } from "./followed-conversation.ts";

/** `Memory` is what is kept about each conversation. */
export interface AgentDefinition<Memory> extends Omit<Agent, "setup" | "adapt"> {
  setup: SetupDefinition;
  memory(): Memory;
  hooks: HookParser<Memory>;
  transcript?: Transcript<Memory>;
  /** A conversation's transcript, where a hook's `transcript_path` is not it. */
  transcriptOf?(hook: ReadHook<Memory>, context: AdapterContext): string | undefined;
  /** What tells of its sessions besides hooks and transcripts. */
  sources?: readonly NewSource<Memory>[];
}

/** Unless they are given, the label is the agent's own, and the program has the agent's name. */
export type SetupDefinition = Omit<AgentSetup, "agent" | "label" | "programs"> &
  Partial<Pick<AgentSetup, "label" | "programs">>;

/** Makes what reads a hook's payload. That gives null for a call that means nothing. */
export type HookParser<Memory> = (
  context: AdapterContext,
  conversations: Conversations<Memory>,
) => (call: HookCall) => ReadHook<Memory> | null;

export interface ReadHook<Memory> {
  followed: FollowedConversation<Memory>;
  event: string;
  payload: Payload;
  stamp: Stamp;
  /** It updates the memory, so call it once, after the transcript has been read. */
  facts(): Fact[];
}

export type NewSource<Memory> = (
  context: AdapterContext,
  conversations: Conversations<Memory>,
) => ExtraSource<Memory>;

export interface ExtraSource<Memory> extends Omit<Adapter, "hook"> {
  /** Changes the call, or drops it. */
  route?(call: HookCall): HookCall | undefined;
  /** False if this hook adds nothing. */
  beforeFacts?(hook: ReadHook<Memory>, call: HookCall): boolean;
  afterFacts?(hook: ReadHook<Memory>, call: HookCall): void;
}

export function defineAgent<Memory>(definition: AgentDefinition<Memory>): Agent {
  const { memory, hooks, transcript, transcriptOf, sources, setup, ...described } = definition;
  const { name, label } = described;
  return {
    ...described,
    setup: { agent: name, label, programs: [name], ...setup },
    adapt: (context) => drive(definition, context),
  };
}

function drive<Memory>(definition: AgentDefinition<Memory>, context: AdapterContext): Adapter {
  const { transcriptOf = ({ payload }) => payload.transcript_path } = definition;
  const conversations = new Conversations(context, definition.memory, definition.transcript);
  const parse = definition.hooks(context, conversations);
  const sources = (definition.sources ?? []).map((source) => source(context, conversations));

  function runHook(sent: HookCall): Subject | undefined {
    const call = sources.reduce<HookCall | undefined>(
      (routed, source) => (routed && source.route ? source.route(routed) : routed),
      sent,
    );
    const hook = call && parse(call);
    if (!hook) return undefined;
    const { followed } = hook;
    const addsNothing = sources.some((source) => source.beforeFacts?.(hook, call) === false);
    if (addsNothing) return followed.subject;
    followed.catchUp();
    followed.emit(hook.stamp, hook.facts());
    for (const source of sources) source.afterFacts?.(hook, call);
    if (!followed.hasTranscript && followed.subject.host === null)
      followed.followTranscript(transcriptOf(hook, context));
    return followed.subject;
  }

  function tick(): void {
    for (const source of sources) source.tick?.();
  }

  return {
    hook: runHook,
    // Most agents have nothing to do every half second, and are not called then.
    ...(sources.some((source) => source.tick) && { tick }),
    resume(subject, transcript) {
      for (const source of sources) source.resume?.(subject, transcript);
      conversations.get(subject).followTranscript(transcript);
    },
    reconcile() {
      for (const source of sources) source.reconcile?.();
      conversations.forgetClosed();
    },
    processDied(process) {
      conversations.catchUpWith(process);
      for (const source of sources) source.processDied?.(process);
    },
    holdsNoSession: (process) => sources.some((source) => source.holdsNoSession?.(process)),
    likelyRequest: (subject) =>
      sources.map((source) => source.likelyRequest?.(subject)).find(Boolean),
    stop() {
      for (const source of sources) source.stop?.();
      conversations.forgetAll();
    },
  };
}
