import { parseDuration } from "../config/duration.ts";
import type { Fact } from "../sessions/signal.ts";
import { causeOfStatus } from "./facts.ts";

export interface FailedRequest {
  status?: number | undefined;
  /** The agent's own code for it. */
  code?: string | undefined;
  /** It is read for a limit and its length, and dropped. */
  message?: string | undefined;
}

const LONGEST_RETRY_WAIT_MS = 5 * 60_000;
const NAMES_LIMIT = /rate.?limit|quota|usage limit/i;
/** As in "will reset after 3h19m30s" and "try again in 2 hours". */
const STATED_WAIT = /(?:resets?|retry|try again) (?:after|in) ((?:\d+(?:\.\d+)? ?[a-z]+ ?){1,3})/i;

/** The end of a turn whose request failed for good at the time `at`. */
export function requestFailed(
  { status, code, message = "" }: FailedRequest,
  at: number | undefined,
): Fact {
  const namesLimit = NAMES_LIMIT.test(`${code} ${message}`);
  const cause = causeOfStatus(status) ?? (namesLimit ? "rate_limit" : code);
  const waitMs = cause === "rate_limit" && parseDuration(STATED_WAIT.exec(message)?.[1] ?? "");
  return {
    kind: "ended",
    outcome: "errored",
    cause,
    resetsAt: at && waitMs ? at + waitMs : undefined,
  };
}

/** A retry is work, unless its next try is so far away that the user should know. */
export function retryParked(now: number | undefined, nextTryAt: number | undefined): Fact[] {
  if (!now || !nextTryAt || nextTryAt - now <= LONGEST_RETRY_WAIT_MS) return [];
  return [{ kind: "ended", outcome: "errored", cause: "rate_limit", resetsAt: nextTryAt }];
}
