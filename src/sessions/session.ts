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
  /** The repository's name, also in its worktrees, or else the folder's. */
  project: string;
  /** The folder's name of a linked git worktree. */
  worktree: string | null;
  /** Its folder or pane. Only given in a list, where another session reads alike. */
  where: string | null;
  cwd: string | null;
  state: State;
  /**
   * For `blocked`, one of REASONS. For `errored`, the agent's code, such as `rate_limit`. It is
   * `question` for a finish whose reply asks one, and `suspended` for a stopped process.
   */
  reason: string | null;
  since: string;
  /** When a session that a rate limit has stopped can go on. */
  resetsAt: string | null;
  needsAttention: boolean;
  /** It has finished and is not seen. A session that needs attention is not also unread. */
  unread: boolean;
  seen: boolean;
  /** It waits, and `dismiss` would end that. A block that a source confirms only an answer ends. */
  dismissable: boolean;
  inferred: boolean;
  headless: boolean;
  /** The `id` of the session whose agent started this one. */
  parent: string | null;
  snoozedUntil: string | null;
  muted: boolean;
  pinned: boolean;
  host: string | null;
  /** Its host sends hooks alone, so the state is less sure. */
  hooksOnly: boolean;
  pid: number | null;
  branch: string | null;
  caption: string | null;
  /** What a blocked session asks leave for, as in "wants to run git push". */
  request: string | null;
  contextPercent: number | null;
  costUsd: number | null;
  changes: number | null;
  queued: number | null;
  /** Numbers of other live sessions that edited one of this session's files. */
  collisions: number[];
  /** The agent's own title, open request and end of its reply. Null unless the user opted in. */
  title: string | null;
  requestText: string | null;
  lastReply: string | null;
}

/** How much of one of an agent's quotas is used. */
export interface AgentLimit {
  agent: string;
  agentLabel: string;
  /** Its profile or host, where accounts of one agent have different figures. */
  account: string | null;
  usedPercent: number;
  windowMinutes: number | null;
  resetsAt: string | null;
}

/** Mutes or hides every session that matches all that it names. `folder` is a glob. */
export interface StandingRule {
  folder?: string | undefined;
  agent?: string | undefined;
  host?: string | undefined;
  mute?: boolean | undefined;
  hide?: boolean | undefined;
}

/** The body of `GET /v1/sessions`. */
export interface Snapshot {
  attention: number;
  unread: number;
  limits: AgentLimit[];
  sessions: Session[];
  /** The sum over the sessions that report a cost. */
  costUsd: number | null;
  /** Notifications are held; `pausedUntil` is null for a pause with no end. */
  paused: boolean;
  pausedUntil: string | null;
  /** The hosts whose link is down, so that their agents are not counted. */
  hostsDown: string[];
}

/** What the user can do to one session, besides going to it. */
export type MarkingAction =
  | { kind: "snooze"; forMs?: number }
  | { kind: "rename"; name: string }
  /** The user was at its pane at that time. That sees a state, and answers nothing. */
  | { kind: "visit"; at: number }
  /** Its pane shows that a block which no source can confirm is over. */
  | { kind: "answered" }
  /** `seen` also ends the count of a reply that asks, and `dismiss` that of such a block too. */
  | { kind: "seen" | "dismiss" | "unread" }
  | { kind: "unsnooze" | "mute" | "unmute" | "pin" | "unpin" };

export type SessionAction = MarkingAction | { kind: "forget" };

/** Headless and nested agents stay out of menus unless they need the user. */
export function isFolded(session: Session): boolean {
  return (session.headless || session.parent !== null) && !session.needsAttention;
}
