import type { State } from "./session.ts";

/** One change of one session: all that history keeps. It lasts until the session's next. */
export interface Transition {
  at: number;
  /** The session's `id`. */
  session: string;
  number: number;
  agent: string;
  project: string;
  /** The name that the user gave it last, if any. */
  name?: string | null;
  state: State;
  reason: string | null;
  /** What was asked for, as in "running cargo test". Only for `blocked`. */
  caption: string | null;
  /** It has finished, and waits to be seen or, if its reply asks, to be answered. */
  unread?: boolean;
}

/** Whether it is a block, or a finish whose reply asks. */
export function isRequest({ state, reason }: Pick<Transition, "state" | "reason">): boolean {
  const hasFinished = state === "done" || state === "background";
  return state === "blocked" || (hasFinished && reason === "question");
}

/** Whether the agent waits for an answer. A question that was dismissed or put aside does not. */
export function isWait(transition: Transition): boolean {
  return transition.state === "blocked" || (isRequest(transition) && !!transition.unread);
}

/** The transition that ends `last` because Beckon was stopped or asleep from then on. */
export function outOfSight(last: Transition, at: number): Transition {
  return { ...last, at, state: "unknown", reason: null, caption: null, unread: false };
}
