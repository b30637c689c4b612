import { closingOf } from "./replies/closing.ts";
import { judgeClosing, type ReplyEnding } from "./replies/rule.ts";
import { replyWordings } from "./replies/wordings.ts";

/** How an agent's reply ends, and so whether it waits for the user. */
export function replyEnding(reply: string): ReplyEnding {
  return judgeClosing(closingOf(reply), replyWordings());
}

/** The same function as JavaScript that stands alone, for the plugins. */
export function replyEndingSource(): string {
  return `(reply) => (${judgeClosing})((${closingOf})(reply), (${replyWordings})())`;
}
