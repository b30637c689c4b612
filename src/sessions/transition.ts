import type { State } from "./session.ts";

/** One change of one session: all that history keeps. It lasts until the session's next. */
export interface Transition {
  at: number;
  /** The session's `id`. */
  session: string;
  number: number;
  agent: string;
  /** The folder's name. */
  project: string;
  state: State;
  reason: string | null;
  /** What was asked for, as in "running cargo test". Only for `blocked`. */
  caption: string | null;
}
