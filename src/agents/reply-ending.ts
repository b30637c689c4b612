export interface ReplyEnding {
  /** The last line of prose, which leaves out code blocks and rules. */
  lastLine: string;
  /** That line ends on a question, apart from closing markup. */
  asks: boolean;
}

/**
 * How an agent's reply ends.
 * Its source is copied into the plugins: it may use nothing from outside its own body.
 */
export function replyEnding(reply: string): ReplyEnding {
  const MAX_CHARACTERS = 400;
  const FENCE = /^\s*(?:[-*+] |\d+[.)] )?(`{3,}(?=[^`]*$)|~{3,})/;
  const INDENTED_CODE = /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)]) )/;
  const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)]) /;
  const INLINE_CODE = /(`+).+?\1/g;
  const TAGS_AND_LINK_TARGETS = /<\/?[a-z][^<>]*>|<!--.*?-->|(?<=\])\([^()]*\)/gi;
  // White space, emphasis, closing brackets and quotes, emoji, and the marks that join emoji.
  const CLOSING = /[\s*_~"'\p{Pe}\p{Pi}\p{Pf}\p{So}\p{Sk}\p{Cf}\p{Variation_Selector}]+$/u;
  const QUESTION_ENDINGS = [
    // A mark behind a colon or an equals sign is a value that is not known.
    /[^\s:=?]\s*[?？﹖؟፧‽⁇⁈⁉]+[!！]*$/u,
    // Greek asks with a semicolon, and Armenian puts its mark inside the sentence.
    /\p{Script=Greek}[^.!;]*;$|\u037e$/u,
    /՞[^։:.]*[։:]?$/u,
    // Japanese, Chinese and Thai can ask with a particle alone.
    /(?:[すた]|せん|しょう)か。?$|[吗嗎]。?$/u,
    /(?:ไหม|มั้ย|หรือไม่|หรือเปล่า)\s?(?:ครับ|คะ)?$/u,
  ];

  let lastLine = "";
  let openFence: string | undefined;
  for (const line of reply.split(/\r\n?|\n/)) {
    const fence = FENCE.exec(line.slice(0, MAX_CHARACTERS))?.[1];
    if (openFence) {
      if (fence?.startsWith(openFence) && line.trim() === fence) openFence = undefined;
    } else if (fence) openFence = fence;
    else if (isProse(line.slice(0, MAX_CHARACTERS))) lastLine = line;
  }

  function isProse(line: string): boolean {
    const isCode = INDENTED_CODE.test(line) && !LIST_ITEM.test(lastLine);
    return !isCode && /[\p{L}\p{N}]/u.test(line.replace(TAGS_AND_LINK_TARGETS, ""));
  }

  lastLine = lastLine.trim().slice(-MAX_CHARACTERS);
  const words = lastLine
    .replace(INLINE_CODE, "code")
    .replace(TAGS_AND_LINK_TARGETS, "")
    .replace(/[❓❔]/gu, "?")
    .replace(CLOSING, "");
  return { lastLine, asks: QUESTION_ENDINGS.some((ending) => ending.test(words)) };
}
