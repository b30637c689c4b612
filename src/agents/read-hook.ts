import * as z from "zod/mini";
import type { Fact, Stamp, Subject } from "../sessions/signal.ts";
import { type AdapterContext, BadPayload, type HookCall } from "./agent.ts";
import type { HookParser, ReadHook } from "./define-agent.ts";
import { type Calls, type Events, type Payload, payloadSchema } from "./dialect.ts";

/** How one agent speaks the shared dialect. */
export interface Dialect<Memory> {
  events: Events;
  /** The shared fields, from where this agent has them. */
  fields?(
    raw: Record<string, unknown>,
    env: HookCall["env"],
  ): { [Field in keyof Payload]?: unknown };
  /** One process can hold several conversations. */
  several?: boolean;
  /** Whether its own times are right was never observed, so arrival orders its events. */
  byArrival?: boolean;
  /** What a hook means in the light of the other sources. `hook.facts()` is what it means alone. */
  facts?(hook: ReadHook<Memory>, call: HookCall): Fact[];
}

/** Every hook passes through this schema, and compiled it costs a tenth. */
const compiledPayload = z.compile(payloadSchema);

export function inDialect<Memory extends Calls>(dialect: Dialect<Memory>): HookParser<Memory> {
  return (context, conversations) => (call) => {
    const renamed = dialect.fields?.(call.payload, call.env);
    const payload = compiledPayload.parse({ ...call.payload, ...renamed });
    const event = [call.event, payload.hook_event_name].find(
      (name) => name && Object.hasOwn(dialect.events, name),
    );
    const handler = event && dialect.events[event];
    if (!handler) return null;
    const subject = subjectOf(call, context, payload.session_id, !dialect.several);
    const followed = conversations.get(subject).startedIn(payload.cwd);
    const stamp = stampOf(call, dialect.byArrival ? undefined : payload.timestamp);
    const facts = (): Fact[] => handler(payload, followed.memory, call.payload);
    const hook = { followed, event, payload, stamp, facts };
    return { ...hook, facts: () => dialect.facts?.(hook, call) ?? facts() };
  };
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
