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
 * paragraph before if the last is only a remark. In the two paragraphs above that, only a question
 * put to the user counts. The most pressing sentence decides.
 * Its source is copied into the plugins: it may use nothing from outside its own body.
 */
export function replyEnding(reply: string): ReplyEnding {
  const MAX_LINE = 600;
  const MAX_CLOSING_LINES = 30;
  const MAX_LINES = 200;
  const MAX_REMARK = 400;
  const MAX_STEPS = 2;

  const FENCE = /^\s*(?:[-*+] |\d+[.)] )?(`{3,}(?=[^`]*$)|~{3,})/;
  const INDENTED_CODE = /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)]) )/;
  const DIRECTIVE = /^::[\w-]+\{/;
  const HEADING = /^#+ /;
  const LEAD_IN = /[:：]\**$/;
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
  /** "Shall I:" with its list below is one question. */
  const MENU =
    /(?:^\W*|[.!] )(?:(?:do you |would you )?(?:want|like) me to|(?:shall|should) I)\b[^.?]*:\W*$/i;
  const PERSONAL = /\b(?:your?|I|me|we|should)\b|你|您/i;
  const QUOTED = /^>|["”」』]\P{L}*$/u;
  /** Unless it is personal, the reply goes on to answer it. */
  const RHETORICAL = /为什么|なぜ|^\W*(?:so )?(?:why|what|how|the)\b/i;

  /** An order whose result comes back to the agent. */
  const REPORT_BACK =
    /(?:^\W*|[,:;—] ?|\b(?:and|then|just|please) )(?:(?:(?:tell|give|send|show|ping) me|let me know)(?! $)|report back|(?:paste|share|send)\b.*\b(?:here|output|logs?|errors?|results?|what)\b)/i;
  const REQUEST = [
    REPORT_BACK,
    /(?:^\W*|[,:;—] ?|\b(?:and|then|just|please) )(?:paste(?!.* (?:in|into|onto) )|(?:reply|answer|respond) (?:with|ok|yes|\W)|say (?:when|which|go\b|yes|\W))/i,
    /(?:^\W*|\bplease )(?:confirm|approve|choose|pick|clarify|provide|share|specify)\b|\bplease (?:review|select|answer)\b/i,
    // The agent's next step hangs on the user's.
    /\b(?:once|when|after|if|as soon as) (?:you(?! see| get| run into| ask)|approved|confirmed|done|I have|th\w+ (?:looks|sounds|is done))\b.*\b(?:I|we)(?:'ll| will| can)\b|\bso (?:that )?I can\b/i,
    /\bI(?:'ll| still)? need (?:you|the|your|a|to know)\b|\b(?:awaiting|(?<!when |while )wait(?:ing)? (?:for|on)) (?:your\b|["“])|\b(?:needs?|still requires?|pending) your\b/i,
    /\b(?:I|we) (?:can't|cannot|won't) (?:proceed|continue|go on)\b/i,
    /\b(?:aguard(?:o|ando)|esper(?:o|ando)|j'attends|warte auf) (?:a |o )?(?:s[eu]+a?|tu|ton|ta|votre|deine?|ihre?)\b|жду (?:тво|ваш|подтвержд)/i,
    /(?:教えて|知らせて?|選んで|(?:共有|回答|返信|指示|承認)して|貼って|ご指示)ください|[请請](?:你|您)?(?:告[诉訴]|[确確][认認]|提供|[选選]|回[复覆]|[审審])|[发發贴貼][给給]我|(?:알려|선택해|보내) ?주세요/,
  ];
  /** What follows it is left to the user's wish, or to trouble that may never come. */
  const OPTIONAL =
    /\b(?:if|whenever)\b(?! you(?: can)? (?:give|send|share|paste|upload|provide|tell|confirm|approve|agree)\b| th\w+ (?:looks|sounds))|\b(?:happy to|feel free|I can also|how it goes|what you think|when you want(?! (?:me )?to)|what you.* next)\b|必要なら|あれば|場合|如果|如需|如有|若|필요/i;
  /** The same for what comes before it: "Send me the log if it fails". */
  const TRAILING_CONDITION =
    /(?<!\b(?:or|know|me|confirm)) if (?:it|that|anything|you (?:want|see|hit|get|run into))\b/i;
  const WILL_GO_ON = /\b(?:me to|I|we)(?:'ll)?(?: \w+){0,2} (?:proceed|go ahead)\b|\bbefore I\b/i;
  const SPEAKS_OF_ITSELF = /\b(?:I|me|happy to)\b|ます|我/i;

  /** A question that proposes more work. */
  const OFFER =
    /\b(?:want me to|would you like|do you want|can I help|is there anything|th(?:at|is) help)\b|^\W*(?:want|need) /i;
  /** The work is on top of what was asked for. */
  const EXTRA =
    /\b(?:(?:I|we|to) also|anything else|any (?:other|of these|questions)|me to.* (?:explain|elaborate))\b|\b(?:too|as well|enough)\?/i;
  /** The work under way stops here. */
  const GOES_ON =
    /\b(?:proceed(?:ing)?|continue|go (?:ahead|on)|keep going|move on|before (?:I|we))\b/i;
  const NEXT_OR_FORK =
    /\b(?:start|begin)\b|\bor (?:would|do|should|shall)\b|me to .*, or |\b(?:which|how would|(?:what|where|how)(?: \w+)? (?:would|do) you(?!.*next))\b/i;
  /** The offer is to carry out, or to choose between, what the reply has only described. */
  const CARRIES_OUT =
    /\b(?:implement|apply|fix|(?:make|create|do|write|run) (?:th(?:is|ese|at|ose|em)|it|the changes?))\b|me to:|you (?:like|want) (?!me|to).* or /i;
  const LAYS_OUT_PLAN =
    /\b(?:plan|propos(?:al|ed?)|root cause|to fix|the (?:fix|problem|issue|bug) is|I(?:'d| would)? recommend)\b/i;
  /** A plan that was written is no finished work. */
  const REPORTS_WORK =
    /(?:^\W*|[.!] |\b(?:I|I['’]ve|have|been|all|successfully) )(?:done|fixed|added|updated|created|implemented|removed|changed|applied|committed|pushed|merged|completed)\b(?!.{0,40}\bplan\b)|\b(?:is|are) (?:now|done|fixed|complete)\b|\btests pass/i;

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

  const says = (pattern: RegExp): boolean =>
    lines.slice(-MAX_LINES).some((line) => pattern.test(line));

  /** Last line first. Lists, and the lines that lead into them, are no step away from the end. */
  function closing(): { line: string; isNear: boolean }[] {
    const taken: { line: string; isNear: boolean }[] = [];
    let steps = 0;
    for (const line of lines.slice(-MAX_CLOSING_LINES).reverse()) {
      const isNear = steps === 0;
      if (HEADING.test(line) && !isNear) break;
      if (MENU.test(line)) {
        let items = "";
        while (ITEM.test(taken.at(-1)?.line ?? "")) items += ` ${taken.pop()?.line}`;
        taken.push({ line: `${line}${items.slice(0, MAX_LINE).replace(/[.?]/g, "")} …?`, isNear });
      } else taken.push({ line, isNear });
      const isRemark = taken.length === 1 && line.length <= MAX_REMARK;
      if (!(ITEM.test(line) || LEAD_IN.test(line) || isRemark)) steps++;
      if (HEADING.test(line) || steps > MAX_STEPS) break;
    }
    return taken;
  }

  function kindOfQuestion(words: string): Ending {
    if (GOES_ON.test(words)) return "question";
    if (EXTRA.test(words)) return "offer";
    if (!OFFER.test(words) || NEXT_OR_FORK.test(words)) return "question";
    const isUndone = !says(REPORTS_WORK) && (CARRIES_OUT.test(words) || says(LAYS_OUT_PLAN));
    return isUndone ? "question" : "offer";
  }

  function kindOfStatement(words: string, isItem: boolean): Ending {
    const [certain = ""] = TRAILING_CONDITION.test(words) ? [] : words.split(OPTIONAL);
    // A list's orders are steps for the user to try, unless one reports back.
    if (isItem) return REPORT_BACK.test(certain) ? "request" : "statement";
    if (REQUEST.some((request) => request.test(certain))) return "request";
    if (certain === words || !SPEAKS_OF_ITSELF.test(words)) return "statement";
    return WILL_GO_ON.test(words) && !says(REPORTS_WORK) ? "request" : "offer";
  }

  const kinds = closing().flatMap(({ line, isNear }, fromEnd) => {
    const sentences = line
      .replace(INLINE_CODE, "`code`")
      .replace(TAGS_AND_LINK_TARGETS, "")
      .replace(/[*_]/g, "")
      .replace(/[❓❔]/gu, "?")
      .replace(/’/g, "'")
      .split(SENTENCE_BREAK)
      .filter((sentence) => /\p{L}/u.test(sentence));
    return sentences.map((sentence, index): Ending => {
      const isLast = fromEnd === 0 && index === sentences.length - 1;
      const words = sentence.replace(CLOSERS, "");
      const isQuestion = !line.startsWith("|") && QUESTION.some((mark) => mark.test(words));
      const isAddressed = PERSONAL.test(sentence) || (isNear && !RHETORICAL.test(sentence));
      if (isQuestion && (isLast || (isAddressed && !QUOTED.test(sentence))))
        return kindOfQuestion(words);
      return isNear ? kindOfStatement(words, ITEM.test(line)) : "statement";
    });
  });
  const pressing = (["question", "request", "offer"] as const).find((one) => kinds.includes(one));
  const kind = pressing ?? "statement";
  return {
    lastLine: lines.at(-1)?.trim() ?? "",
    kind,
    asks: kind === "question" || kind === "request",
  };
}
