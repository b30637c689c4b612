import type { Ending } from "../../sessions/signal.ts";
import type { Closing, Sentence } from "./closing.ts";
import type { Wordings } from "./wordings.ts";

export interface ReplyEnding {
  /** The last line of prose. */
  lastLine: string;
  kind: Ending;
  /** It waits for the user: a question or a request, as an optional offer does not. */
  asks: boolean;
}

/**
 * How a reply ends: the most pressing sentence of its closing decides.
 * Its source is copied into the plugins: it may use nothing from outside its own body.
 */
export function judgeClosing(closing: Closing, wordings: Wordings): ReplyEnding {
  const { sentences, prose, lastLine } = closing;
  const has = (text: string, ...names: (keyof Wordings)[]): boolean =>
    names.some((name) => wordings[name].some((wording) => wording.test(text)));
  const closesWith = (name: keyof Wordings): boolean =>
    sentences.some(({ words }) => has(words, name));
  const isCourteous = closesWith("courtesy");
  const listsExtras = closesWith("listsExtras");
  const isFinished = isCourteous || has(prose, "reportsWork");

  function asksUser({ words, isLast, isQuoted }: Sentence): boolean {
    const isAddressed = has(words, "personal") || !has(words, "rhetorical");
    return has(words, "question") && (isLast || (isAddressed && !isQuoted));
  }

  /** Whether the work is complete with no answer to this question. */
  function isOptional({ words, isItem }: Sentence): boolean {
    const isProposal = has(words, "proposal");
    const isChoice = has(words, "choice");
    if (isProposal && !isChoice && has(words, "extra")) return true;
    if (has(words, "goesOn")) return false;
    if (has(words, "courtesy") || (isItem && isCourteous)) return true;
    if (isChoice) return listsExtras || (isProposal && isFinished);
    if (!isProposal) return false;
    if (has(words, "handsIn")) return true;
    if (has(words, "asksLeave")) return false;
    const isCure = has(words, "carriesOut") || has(prose, "findsFault");
    return isFinished || has(words, "addsMore") || !isCure;
  }

  function kindOfStatement({ words, isItem }: Sentence): Ending {
    const conditionAt = Math.min(
      ...wordings.optional.map((wording) => wording.exec(words)?.index ?? words.length),
    );
    const certain = has(words, "trailingCondition") ? "" : words.slice(0, conditionAt);
    // A list's orders are steps for the user to try, unless one reports back.
    if (isItem) return has(certain, "reportBack") && !listsExtras ? "request" : "statement";
    if (has(certain, "reportBack", "order", "hangsOnUser")) return "request";
    if (certain === words || !has(words, "speaksOfItself")) return "statement";
    return has(words, "wouldGoOn") && !isFinished ? "request" : "offer";
  }

  const kinds = sentences.map((sentence): Ending => {
    if (!asksUser(sentence)) return kindOfStatement(sentence);
    return isOptional(sentence) ? "offer" : "question";
  });
  const pressing = (["question", "request", "offer"] as const).find((one) => kinds.includes(one));
  const kind = pressing ?? "statement";
  return { lastLine, kind, asks: kind === "question" || kind === "request" };
}
