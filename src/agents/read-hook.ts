import * as z from "zod/mini";
import type { Fact, Stamp, Subject } from "../sessions/signal.ts";
import { type Adapter, type AdapterContext, BadPayload, type HookCall } from "./agent.ts";
import { Conversations } from "./conversations.ts";
import { type Calls, type Events, type Payload, payloadSchema } from "./dialect.ts";
import type { FollowedConversation } from "./followed-conversation.ts";

/** How one agent speaks the shared dialect. */
export interface Dialect {
  events: Events;
  /** The shared fields, from where this agent has them. */
  fields?(
    raw: Record<string, unknown>,
    env: HookCall["env"],
  ): { [Field in keyof Payload]?: unknown };
  /** One process can hold several conversations. */
  several?: boolean;
}

export interface ReadHook<Memory> {
  followed: FollowedConversation<Memory>;
  event: string;
  payload: Payload;
  stamp: Stamp;
  /** It updates the memory, so call it once, after the transcript has been read. */
  facts(): Fact[];
}

/** Every hook passes through this schema, and compiled it costs a tenth. */
const compiledPayload = z.compile(payloadSchema);

/** Reads a hook's payload. Null for an event that the dialect does not know. */
export function readHook<Memory extends Calls>(
  call: HookCall,
  dialect: Dialect,
  context: AdapterContext,
  conversations: Conversations<Memory>,
): ReadHook<Memory> | null {
  const renamed = dialect.fields?.(call.payload, call.env);
  const payload = compiledPayload.parse({ ...call.payload, ...renamed });
  const event = [call.event, payload.hook_event_name].find(
    (name) => name && Object.hasOwn(dialect.events, name),
  );
  const handler = event && dialect.events[event];
  if (!handler) return null;
  const subject = subjectOf(call, context, payload.session_id, !dialect.several);
  const followed = conversations.get(subject).startedIn(payload.cwd);
  const facts = (): Fact[] => handler(payload, followed.memory, call.payload);
  return { followed, event, payload, stamp: stampOf(call, payload.timestamp), facts };
}

export function subjectOf(
  { host, process }: HookCall,
  { agent }: AdapterContext,
  conversation: string | undefined,
  sole: boolean,
): Subject {
  if (!conversation && !process) throw new BadPayload("the payload names no session");
  return { agent, host, conversation: conversation ?? null, process, sole };
}

/** Another machine's clock cannot be compared with this one's, so its hooks count from arrival. */
export function stampOf(call: HookCall, ownTime: number | undefined): Stamp {
  return { at: call.host === null ? (ownTime ?? call.at) : call.at, source: "hook" };
}

/** The adapter of an agent that has nothing but hooks. */
export function hooksOnly(dialect: Dialect): (context: AdapterContext) => Adapter {
  return (context) => {
    const conversations = new Conversations<Calls>(context, () => ({ calls: [] }));
    return {
      ...conversations.lifecycle(),
      hook(call) {
        const hook = readHook(call, dialect, context, conversations);
        if (!hook) return undefined;
        const { followed } = hook;
        // Whether these agents' own times are right was never observed, so arrival orders events.
        followed.emit(stampOf(call, undefined), hook.facts());
        return followed.subject;
      },
    };
  };
}

const WORK_KINDS = new Set<Fact["kind"]>(["prompted", "worked", "tool-started", "asked"]);
const STATE_KINDS = new Set<Fact["kind"]>([...WORK_KINDS, "ended", "tasks"]);

export function showsWork({ kind }: Fact): boolean {
  return WORK_KINDS.has(kind);
}

/** What is left of a late hook, whose turn a better source has already seen to its end. */
export function withoutState(facts: readonly Fact[]): Fact[] {
  return facts.filter(({ kind }) => !STATE_KINDS.has(kind));
}

/** Adds an item to a list that keeps only the newest few. */
export function remember(list: string[], item: string | undefined, most = 16): void {
  if (item === undefined || list.includes(item)) return;
  list.push(item);
  if (list.length > most) list.shift();
}
