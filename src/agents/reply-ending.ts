import type { Ending } from "../sessions/signal.ts";

export interface ReplyEnding {
  /** The last line of prose, which leaves out code blocks and rules. */
  lastLine: string;
  kind: Ending;
  /** It waits for the user: a question or a request, as an optional offer does not. */
  asks: boolean;
}

/**
 * How an agent's reply ends. Its closing is the last paragraph with the list under it, and the
 * paragraph before if the last is only a remark. The closing's most pressing sentence decides.
 * Its source is copied into the plugins: it may use nothing from outside its own body.
 */
export function replyEnding(reply: string): ReplyEnding {
  const MAX_LINE = 600;
  const MAX_CLOSING_LINES = 30;
  const MAX_REMARK = 400;

  const FENCE = /^\s*(?:[-*+] |\d+[.)] )?(`{3,}(?=[^`]*$)|~{3,})/;
  const INDENTED_CODE = /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)]) )/;
  const DIRECTIVE = /^::[\w-]+\{/;
  const HEADING = /^#+ /;
  const ITEM = /^\s+\S|^\||^\W{0,4}(?:[-*+•] |(?:\d+|[a-z])[.)]\**\s|option \w\b)/i;
  const INLINE_CODE = /(`+).+?\1/g;
  const TAGS_AND_LINK_TARGETS = /<\/?[a-z][^<>]*>|<!--.*?-->|(?<=\])\([^()]*\)/gi;
  const SENTENCE_BREAK =
    /(?<=[.!?؟])(?<!e\.g\.|i\.e\.|vs\.)\s+(?!(?:Yes|No)[.,])|(?<=[。！？])(?![」』）])/;
  // White space, closing brackets and quotes, emoji, and the marks that join emoji.
  const CLOSERS = /[\s~"'\p{Pe}\p{Pi}\p{Pf}\p{So}\p{Sk}\p{Cf}\p{Variation_Selector}]+$/u;

  const QUESTION = [
    // A mark behind a colon or an equals sign is a value that is not known.
    /[^\s:=?]\s*[?？﹖؟፧‽⁇⁈⁉]+[!！]*$|\by(?:es)?\/no?\W*$/iu,
    // Greek asks with a semicolon, and Armenian puts its mark inside the sentence.
    /\p{Script=Greek}[^.!;]*;$|\u037e$|՞[^։:.]*[։:]?$/u,
    // Japanese, Chinese and Thai can ask with a particle alone.
    /(?:[すた]|せん|しょう)か。?$|[吗嗎]。?$|(?:ไหม|มั้ย|หรือไม่|หรือเปล่า)\s?(?:ครับ|คะ)?$/u,
  ];
  /** A question that is quoted, or that the reply goes on to answer itself. */
  const RHETORICAL =
    /^>|["”」』]\W*$|为什么|なぜ|^\W*(?:so )?(?:why|what|how|the)\b(?!.*\b(?:you|i|we|should)\b)/i;
  const REQUEST = [
    // An order that is addressed to the user, and whose result comes back to the agent.
    /(?:^\W*|[,:;—] ?|\b(?:and|then|just|please) )(?:(?:(?:tell|give|send|ping) me|let me know)(?! $)|report back|paste|(?:reply|answer|respond) (?:with|\W)|say (?:when|which|\W))/i,
    /(?:^\W*|\bplease )(?:confirm|approve|choose|pick|clarify|provide|share|specify)\b|\bplease (?:review|select|answer)\b/i,
    // The agent's next step hangs on the user's.
    /\b(?:once|when|after|if|as soon as) (?:you(?! see| get| run into)|approved|confirmed|done|th\w+ (?:looks|sounds|is done))\b.*\b(?:I|we)(?:'ll| will| can)\b|\bso (?:that )?I can\b/i,
    /\bI(?:'ll| still)? need (?:you|the|your|a|to know)\b|\b(?:awaiting|(?:wait|waiting) (?:for|on)|needs?) your\b/i,
    /(?:教えて|知らせて?|選んで|(?:共有|回答|返信|指示|承認)して|貼って|ご指示)ください|[请請](?:你|您)?(?:告[诉訴]|[确確][认認]|提供|[选選]|回[复覆])|(?:알려|선택해) ?주세요/,
  ];
  /** A question that proposes more work. */
  const OFFER =
    /\b(?:want me to|would you like|do you want|anything else|any other|can I help|also)\b|^\W*(?:want|need) |\b(?:too|as well)\?/i;
  /** Makes such a question wait after all: the work under way stops there, or forks. */
  const GOES_ON =
    /\b(?:proceed|continue|go (?:ahead|on)|keep going|move on|start|begin|implement|apply|fix)\b(?! any)|\bor (?:would|do|should|shall)\b|me to .*, or (?!is there|anything)|\b(?:which|how would|what (?:would|do)(?!.*next))\b/i;
  /** What follows it is left to the user's wish, or to trouble that may never come. */
  const OPTIONAL =
    /\b(?:if|whenever)\b(?! you(?: can)? (?:give|send|share|paste|upload|provide|tell|confirm|approve|agree)\b| th\w+ (?:looks|sounds))|\b(?:happy to|feel free|I can also|how it goes|what you think)\b|必要なら|あれば|場合|如果|如需|如有|若|필요/i;
  const SPEAKS_OF_ITSELF = /\b(?:I|me|happy to)\b|ます|我/i;

  const lines: string[] = [];
  let openFence: string | undefined;
  for (const line of reply.split(/\r\n?|\n/)) {
    const start = line.slice(0, MAX_LINE);
    const fence = FENCE.exec(start)?.[1];
    if (openFence) {
      if (fence?.startsWith(openFence) && line.trim() === fence) openFence = undefined;
    } else if (fence) openFence = fence;
    else if (isProse(start)) lines.push(line.trimEnd().slice(-MAX_LINE));
  }

  function isProse(line: string): boolean {
    const isCode = INDENTED_CODE.test(line) && !ITEM.test(lines.at(-1) ?? "");
    const hasWords = /[\p{L}\p{N}]/u.test(line.replace(TAGS_AND_LINK_TARGETS, ""));
    return hasWords && !isCode && !DIRECTIVE.test(line);
  }

  /** Last line first. */
  function closing(): string[] {
    const taken: string[] = [];
    for (const line of lines.slice(-MAX_CLOSING_LINES).reverse()) {
      taken.push(line);
      const isRemark = taken.length === 1 && line.length <= MAX_REMARK;
      if (HEADING.test(line) || !(ITEM.test(line) || isRemark)) break;
    }
    return taken;
  }

  function kindsOf(line: string, fromEnd: number): Ending[] {
    const sentences = line
      .replace(INLINE_CODE, "`code`")
      .replace(TAGS_AND_LINK_TARGETS, "")
      .replace(/[*_]/g, "")
      .replace(/[❓❔]/gu, "?")
      .replace(/’/g, "'")
      .split(SENTENCE_BREAK)
      .filter((sentence) => /\p{L}/u.test(sentence));
    return sentences.map((sentence, index) => {
      const isLast = fromEnd === 0 && index === sentences.length - 1;
      const words = sentence.replace(CLOSERS, "");
      const isQuestion = !line.startsWith("|") && QUESTION.some((mark) => mark.test(words));
      if (isQuestion && (isLast || !RHETORICAL.test(sentence)))
        return OFFER.test(words) && !GOES_ON.test(words) ? "offer" : "question";
      // A list's orders are steps for the user to try.
      if (ITEM.test(line)) return "statement";
      const [certain = ""] = words.split(OPTIONAL);
      if (REQUEST.some((request) => request.test(certain))) return "request";
      return certain !== words && SPEAKS_OF_ITSELF.test(words) ? "offer" : "statement";
    });
  }

  const kinds = closing().flatMap(kindsOf);
  const pressing = (["question", "request", "offer"] as const).find((one) => kinds.includes(one));
  const kind = pressing ?? "statement";
  return {
    lastLine: lines.at(-1)?.trim() ?? "",
    kind,
    asks: kind === "question" || kind === "request",
  };
}
