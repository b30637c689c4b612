import type { Fact } from "../../sessions/signal.ts";
import type { Calls } from "../dialect.ts";
import { ToolCalls } from "../tool-calls.ts";

/** What the adapter keeps about one thread. `calls` are those that hooks have told of. */
export interface CodexState extends Calls {
  /** The calls that the rollout has told of. */
  tools: ToolCalls;
  /** The server's feed tells this thread's status, and then nothing else may call it blocked. */
  inFeed: boolean;
  /** What a hook told of a request, kept until the feed says that a person is asked. */
  unconfirmedRequest?: Fact[] | undefined;
  /** A model answers the requests for permission, and no person is asked. */
  autoReview: boolean;
  madePlan: boolean;
  /** The rollout is as 0.142.3 writes it: with no errors, no items, and no invented title. */
  isOldFormat: boolean;
  /** The last that the turn holds is a prompt or a tool's output, which the model has to answer. */
  awaitsAnswer: boolean;
  cwd?: string | undefined;
  /** Ids of the turns, calls and processes that the rollout has seen end. */
  ended: string[];
  /** What the rollout said at its latest end of a turn, without the reply's text. */
  lastEnd?: { at: number; facts: Fact[] };
}

export const MAX_ENDED = 64;

export const freshMemory = (): CodexState => ({
  calls: [],
  tools: new ToolCalls(),
  inFeed: false,
  autoReview: false,
  madePlan: false,
  isOldFormat: false,
  awaitsAnswer: false,
  ended: [],
});
