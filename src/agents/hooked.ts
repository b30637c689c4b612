import * as z from "zod/mini";
import type { Fact, Stamp, Subject } from "../sessions/signal.ts";
import { type Adapter, type AdapterContext, BadPayload, type HookCall } from "./agent.ts";
import { type Calls, type Events, type Payload, payloadSchema } from "./dialect.ts";
import { type Tracked, Tracker } from "./tracker.ts";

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
  tracked: Tracked<Memory>;
  event: string;
  payload: Payload;
  stamp: Stamp;
  /** Call it once, after anything that should be read first. */
  facts(): Fact[];
}

/** Every hook passes through this, and compiled it costs a tenth. */
const compiledPayload = z.compile(payloadSchema);

/** Reads a hook's payload. Null for an event that the dialect does not know. */
export function readHook<Memory extends Calls>(
  call: HookCall,
  dialect: Dialect,
  context: AdapterContext,
  tracker: Tracker<Memory>,
): ReadHook<Memory> | null {
  const payload = compiledPayload.parse(
    dialect.fields ? { ...call.payload, ...dialect.fields(call.payload, call.env) } : call.payload,
  );
  const event = [call.event, payload.hook_event_name].find(
    (name) => name && Object.hasOwn(dialect.events, name),
  );
  const handler = event && dialect.events[event];
  if (!handler) return null;
  const subject = subjectOf(call, context, payload.session_id, !dialect.several);
  const tracked = tracker.get(subject).startedIn(payload.cwd);
  const facts = (): Fact[] => handler(payload, tracked.memory, call.payload);
  return { tracked, event, payload, stamp: stampOf(call, payload.timestamp), facts };
}

export function subjectOf(
  call: HookCall,
  context: AdapterContext,
  conversation: string | undefined,
  sole: boolean,
): Subject {
  if (!conversation && !call.process) throw new BadPayload("the payload names no session");
  return {
    agent: context.agent,
    host: call.host,
    conversation: conversation ?? null,
    process: call.process,
    sole,
  };
}

/** Another machine's clock cannot be compared with this one's. */
export function stampOf(call: HookCall, ownTime: number | undefined): Stamp {
  return { at: call.host === null ? (ownTime ?? call.at) : call.at, source: "hook" };
}

/** The adapter of an agent that has nothing but hooks. */
export function hooksOnly(dialect: Dialect): (context: AdapterContext) => Adapter {
  return (context) => {
    const tracker = new Tracker<Calls & { turn?: string | undefined }>(context, () => ({
      calls: [],
    }));
    return {
      ...tracker.upkeep(),
      hook(call) {
        const hook = readHook(call, dialect, context, tracker);
        if (!hook) return undefined;
        const { tracked, payload } = hook;
        const facts = hook.facts();
        if (facts.some(({ kind }) => kind === "prompted")) tracked.memory.turn = payload.turn_id;
        // The end of a cancelled turn can arrive after the next prompt.
        const late =
          payload.turn_id && tracked.memory.turn && payload.turn_id !== tracked.memory.turn;
        // These agents' times were never observed, so arrival orders their events.
        tracked.emit(
          stampOf(call, undefined),
          late ? facts.filter(({ kind }) => kind !== "ended") : facts,
        );
        if (facts.some(({ kind }) => kind === "tool-started"))
          tracked.memory.turn = payload.turn_id;
        return tracked.subject;
      },
    };
  };
}

const WORK_KINDS = new Set<Fact["kind"]>(["prompted", "worked", "tool-started", "asked"]);
const STATE_KINDS = new Set<Fact["kind"]>([...WORK_KINDS, "ended", "tasks"]);

export function showsWork({ kind }: Fact): boolean {
  return WORK_KINDS.has(kind);
}

/** Drops what would change the state, from a hook whose turn a better source has seen to its end. */
export function withoutState(facts: readonly Fact[]): Fact[] {
  return facts.filter(({ kind }) => !STATE_KINDS.has(kind));
}

/** Remembers the last few of something. */
export function remember(list: string[], item: string | undefined, most = 16): void {
  if (item !== undefined && !list.includes(item) && list.push(item) > most) list.shift();
}
