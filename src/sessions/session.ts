/** Most urgent first: the order of every list. */
export const STATES = [
  "blocked",
  "errored",
  "crashed",
  "interrupted",
  "done",
  "background",
  "working",
  "ready",
  "unknown",
  "exited",
] as const;
export type State = (typeof STATES)[number];

export const REASONS = ["permission", "question", "plan", "form", "dialog"] as const;
export type Reason = (typeof REASONS)[number];

/** One row, as the API shows it. What is not known is null. Times are ISO strings. */
export interface Session {
  id: string;
  number: number;
  sessionId: string | null;
  agent: string;
  /** The agent's name as people write it. */
  agentLabel: string;
  name: string;
  cwd: string | null;
  state: State;
  /** For `blocked`, one of REASONS. For `errored`, the agent's code, such as `rate_limit`. */
  reason: string | null;
  since: string;
  needsAttention: boolean;
  seen: boolean;
  inferred: boolean;
  headless: boolean;
  /** The `id` of the session whose agent started this one. */
  parent: string | null;
  snoozedUntil: string | null;
  muted: boolean;
  pinned: boolean;
  host: string | null;
  pid: number | null;
  branch: string | null;
  caption: string | null;
  contextPercent: number | null;
  costUsd: number | null;
  changes: number | null;
  queued: number | null;
  /** Numbers of other live sessions that edited one of this session's files. */
  collisions: number[];
  /** The agent's own title and the first line of its last reply. Null unless the user opted in. */
  title: string | null;
  lastReply: string | null;
}

/** The body of `GET /v1/sessions`. */
export interface Snapshot {
  attention: number;
  sessions: Session[];
  /** The sum over the sessions that report a cost. */
  costUsd: number | null;
  /** Notifications are held; `pausedUntil` is null for a pause with no end. */
  paused: boolean;
  pausedUntil: string | null;
}

/** What the user can do to one session, besides going to it. */
export type SessionAction =
  | { kind: "snooze"; forMs?: number }
  | { kind: "rename"; name: string }
  | { kind: "unsnooze" | "dismiss" | "mute" | "unmute" | "pin" | "unpin" };

/** Headless and nested agents stay out of menus unless they need the user. */
export function isFolded(session: Session): boolean {
  return (session.headless || session.parent !== null) && !session.needsAttention;
}

/** Finished work that waits for the user, who has neither seen it nor put it aside. */
export function isUnread(session: Session): boolean {
  const isPutAside = session.muted || session.snoozedUntil !== null || isFolded(session);
  return session.state === "done" && !session.seen && !isPutAside;
}
