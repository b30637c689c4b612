import { type Evidence, NO_EVIDENCE } from "./evidence.ts";
import type { State } from "./session.ts";
import type { Death, Details, ProcessId, ScreenReading, Subject, Surroundings } from "./signal.ts";

export interface Conversation {
  /** Null while the agent has named none. */
  id: string | null;
  evidence: Evidence;
  details: Details;
  /** Digests of the files it edited. */
  edited: string[];
}

/** The state that the row shows. */
export interface Shown {
  state: State;
  reason: string | null;
  since: number;
  inferred: boolean;
  tracked: boolean;
  confirmed: boolean;
  /** The turn has ended well, and at most commands run on. */
  finished: boolean;
  /** For a block: which request it is, so that the next one can be told from it. */
  request?: string | undefined;
  rule: string;
  conversation: string | null;
}

/** What the user has done about a row. */
export interface Marks {
  name?: string;
  muted?: boolean;
  /** Its place among the pinned rows. */
  pin?: number;
  /** A person has answered one of its requests, so it is not headless after all. */
  attended?: boolean;
  seenAt?: number;
  /** It was seen at its pane, and not dismissed. */
  onlyVisited?: boolean;
  /** The user has marked this state as unread again. */
  keptUnread?: boolean;
  /** This finish was stored by a Beckon that did not yet keep finishes unread. */
  oldFinish?: boolean;
  /** When the user last snoozed it or marked it as unread. */
  putOffAt?: number;
  snoozedUntil?: number;
  /** What was snoozed is a request, so its answer ends the snooze. */
  snoozedBlock?: boolean;
  snoozeEndedAt?: number;
}

/** One terminal's agent. It is stored as JSON, so its shape is part of the database's format. */
export interface Row {
  id: string;
  number: number;
  agent: string;
  host: string | null;
  /** Where an engine on the host watches it: its id there, and what it shows there. */
  far?: { id: string; state: State; since: number };
  process: ProcessId | null;
  surroundings: Surroundings;
  /** The pid whose surroundings have been read. */
  placedFor?: number;
  conversations: Conversation[];
  foundAt: number;
  leftAt?: number;
  suspendedAt?: number;
  death?: Death & { at: number };
  /** Its terminal left while a server carried the turn on. */
  detached?: boolean;
  /** The last reading of its pane. One that the user has `dismissed` decides nothing. */
  screen?: ScreenReading & { at: number; dismissed?: boolean };
  shown: Shown;
  marks: Marks;
}

export function newRow(
  { agent, host, process }: Subject,
  number: number,
  at: number,
  now: number,
): Row {
  const flags = { inferred: false, tracked: false, confirmed: false, finished: false };
  const shown: Shown = {
    state: "unknown",
    reason: null,
    since: at,
    rule: "nothing reports on it",
    conversation: null,
    ...flags,
  };
  const id = `${Math.floor(now).toString(36)}-${number}`;
  return {
    id,
    number,
    agent,
    host,
    process,
    surroundings: {},
    conversations: [],
    foundAt: at,
    shown,
    marks: {},
  };
}

export function newConversation(id: string | null): Conversation {
  return { id, evidence: NO_EVIDENCE, details: {}, edited: [] };
}

/** The open conversation that the user last started or prompted. */
export function currentOf(row: Row): Conversation | undefined {
  const touchedAt = ({ evidence }: Conversation) =>
    Math.max(evidence.openedAt, evidence.promptedAt ?? 0);
  let current: Conversation | undefined;
  for (const conversation of row.conversations) {
    if (
      !conversation.evidence.closed &&
      (!current || touchedAt(conversation) >= touchedAt(current))
    )
      current = conversation;
  }
  return current;
}

export function shownOf(row: Row): Conversation | undefined {
  return row.conversations.find(({ id }) => id === row.shown.conversation);
}

export function subjectOf(row: Row, conversation: string | null = null): Subject {
  return { agent: row.agent, host: row.host, process: row.process, conversation };
}

export function agentOf(row: Row): string {
  return row.surroundings.alias ?? row.agent;
}

export function isHeadless({ surroundings, marks }: Row): boolean {
  return !!surroundings.headless && !marks.attended;
}

/** The shell of the terminal that stands for a row with no process and no server to watch. */
export function standInOf(row: Row): ProcessId | null {
  const hasServer = row.conversations.some(({ details }) => details.server);
  const hasOwnLife = row.process || row.detached || hasServer || row.shown.state === "exited";
  return hasOwnLife ? null : (row.surroundings.terminal?.leader ?? null);
}

export function isMidTurn(state: State): boolean {
  return state === "working" || state === "blocked";
}

export function heardAt(row: Row): number {
  let last = row.foundAt;
  for (const { evidence } of row.conversations) last = Math.max(last, evidence.heardAt);
  return last;
}
