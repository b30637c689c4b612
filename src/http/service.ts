import type { Switch } from "../config/schema.ts";
import type { Launch } from "../engine/calls.ts";
import type { HookRequest } from "../engine/origin.ts";
import type { AdapterHealth } from "../engine/runner.ts";
import type { Explanation } from "../sessions/explain.ts";
import type { Session, SessionAction, Snapshot, StandingRule } from "../sessions/session.ts";
import type { Transition } from "../sessions/transition.ts";
import type { Health } from "../system/health.ts";
import type { FocusResult } from "../terminals/place.ts";

/** How far a focus got. `session` is null when `next` had nowhere to go. */
export interface Visit extends FocusResult {
  session: Session | null;
}

export interface HealthReport {
  pid: number;
  health: Health[];
  agents: Record<string, AdapterHealth>;
  /** The marks of `doctor`'s latest round trips. */
  probes: string[];
}

/** A request that cannot be met. The route answers with this status and message. */
export class Refusal extends Error {
  constructor(
    readonly status: 400 | 401 | 403 | 404 | 409 | 413 | 429,
    message: string,
  ) {
    super(message);
  }
}

/**
 * What routes and menu can ask of the watcher. A session is named by its id, its number or its
 * name.
 */
export interface Service {
  hook(agent: string, request: HookRequest): Promise<void>;
  launch(launch: Launch): Promise<void>;
  snapshot(): Snapshot;
  subscribe(listener: (snapshot: Snapshot) => void): () => void;
  explain(session: string): Explanation;
  focus(session: string): Promise<Visit>;
  step(direction: 1 | -1): Promise<Visit>;
  /** Undoes the last jump. `where` is empty if there was none. */
  back(): Promise<Visit>;
  /** Null if the action took the row away. */
  act(session: string, action: SessionAction): Promise<Session | null>;
  /** Marks all that count or are unread as seen, and returns how many. A block still counts. */
  dismissAll(only?: readonly string[]): Promise<number>;
  /** Takes back the last forget or dismissal of each of these ids, and returns for how many. */
  undo(ids: readonly string[]): Promise<number>;
  rules(): StandingRule[];
  addRule(rule: StandingRule): Promise<void>;
  removeRule(rule: StandingRule): Promise<void>;
  order(sessions: readonly string[]): Promise<void>;
  pause(forMs: number | undefined): Promise<void>;
  resume(): Promise<void>;
  switches(): Record<Switch, boolean>;
  turn(name: Switch, on: boolean): Promise<void>;
  history(from: number): Iterable<Transition>;
  health(): Promise<HealthReport>;
  hostOfToken(token: string): string | null;
  reloadRemotes(): Promise<void>;
  testNotification(): Promise<void>;
  /** Lets the system ask the user for what Beckon needs of the terminals that run. */
  askPermissions(): Promise<void>;
  stop(): void;
}
