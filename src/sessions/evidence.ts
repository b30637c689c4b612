import type { Ask, Ending, Outcome, Stamp, Status, Task } from "./signal.ts";

export interface End extends Stamp {
  outcome: Outcome;
  cause?: string | undefined;
  resetsAt?: number | undefined;
  certainty?: "tentative" | "inferred" | undefined;
}
export type Request = Ask & Stamp;
export type Reading = Status & Stamp & { lags?: boolean | undefined };

/** All that is known of one conversation's state. It is stored, as a part of its row. */
export interface Evidence {
  /** Events before this are history. */
  openedAt: number;
  closed: (Stamp & { leaving: boolean }) | null;
  /** When the user last set it to work. */
  promptedAt: number | null;
  /** The last sign that the main agent works. */
  work: Stamp | null;
  end: End | null;
  /** How the turn before the open one ended. */
  earlierEnd: End | null;
  /** Whether the latest reply of this turn waits for the user. */
  reply: { at: number; asks: boolean; ending?: Ending | undefined } | null;
  requests: readonly Request[];
  answeredAt: number;
  tools: readonly { id: string; caption?: string | undefined }[];
  tasks: readonly Task[];
  tasksAt: number;
  /** What the agent last said of its present status. */
  reading: Reading | null;
  /** The time of the last hook. */
  reportedAt: number | null;
  /** The time of the last signal from any source. */
  heardAt: number;
  /** When a block whose answer no source would report was taken as answered. */
  lookedAt: number;
  /** When its terminal was found to have been silent for long. */
  silentAt: number | null;
  /** The reporter said that it no longer knows. */
  lost: boolean;
}

export const NO_EVIDENCE: Evidence = {
  openedAt: 0,
  closed: null,
  promptedAt: null,
  work: null,
  end: null,
  earlierEnd: null,
  reply: null,
  requests: [],
  answeredAt: 0,
  tools: [],
  tasks: [],
  tasksAt: 0,
  reading: null,
  reportedAt: null,
  heardAt: 0,
  lookedAt: 0,
  silentAt: null,
  lost: false,
};

export function isTurnOpen({ work, end }: Evidence): boolean {
  return work !== null && end === null;
}

export function hasSubagent({ tasks }: Evidence): boolean {
  return tasks.some((task) => task.kind === "subagent");
}

/** Whether the status says busy whatever the main agent does, as while a subagent runs. */
export function isBusyAnyway(evidence: Evidence): boolean {
  const { reading, end } = evidence;
  if (reading?.is !== "busy" || reading.lags) return false;
  const hasOutlastedTurn = end !== null && end.at > reading.at;
  return hasOutlastedTurn || hasSubagent(evidence);
}

/** The open requests, less those that are taken as answered. */
export function unanswered({ requests, lookedAt }: Evidence): Request[] {
  return requests.filter((request) => request.paired || request.at > lookedAt);
}

/** The request that describes a block best. An echo knows less than the first report did. */
export function mainRequest(requests: readonly Request[]): Request | undefined {
  return requests.find((request) => !request.echo);
}
