import type { Ending } from "../sessions/signal.ts";

export interface ReplyEnding {
  /** The last line of prose, which leaves out code blocks and rules. */
  lastLine: string;
  kind: Ending;
  /** It waits for the user: a question or a request, as an optional offer does not. */
  asks: boolean;
}

/**
 * How an agent's reply ends. Its closing is the last two paragraphs of its last section, with their
 * lists and a short remark below them. The most pressing sentence there decides.
 * Its source is copied into the plugins: it may use nothing from outside its own body.
 */
export function replyEnding(reply: string): ReplyEnding {
  const MAX_LINE = 600;
  const MAX_CLOSING_LINES = 30;
  const MAX_LINES = 200;
  const MAX_REMARK = 400;
  const MAX_PARAGRAPHS = 2;

  const FENCE = /^\s*(?:[-*+] |\d+[.)] )?(`{3,}(?=[^`]*$)|~{3,})/;
  const INDENTED_CODE = /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)]) )/;
  const DIRECTIVE = /^::[\w-]+\{/;
  const HEADING = /^#+ /;
  const LEAD_IN = /[:：]\**$/;
  const ITEM = /^\s+\S|^\||^\W{0,4}(?:[-*+•] |(?:\d+|[a-z])[.)]\**\s|option \w\b)/i;
  /** The rest of a sentence that was wrapped, seen across the line break. */
  const WRAPPED = /^[\p{Ll},]\n *\p{Ll}+(?![.)]\s)\b/u;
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
    /(?:[すたるい]|せん|しょう|どちら)か。?$|[吗嗎]。?$|(?:ไหม|มั้ย|หรือไม่|หรือเปล่า)\s?(?:ครับ|คะ)?$/u,
  ];
  /** "Shall I:" with its list below is one question. */
  const MENU =
    /(?:^\W*|[.!] )(?:(?:do you |would you )?(?:want|like) me to|(?:shall|should) I)\b[^.?]*:\W*$/i;
  const PERSONAL = /\b(?:your?|I|me|we|should)\b|你|您/i;
  const QUOTED = /^>|["”」』]\P{L}*$/u;
  /** Unless it is personal, the reply goes on to answer it. */
  const RHETORICAL = /为什么|なぜ|^\W*(?:so )?(?:why|what|how|the|which (?:one )?is)\b/i;

  // A list of wordings has English first, then other European languages, then East Asian ones.
  /** An order whose result comes back to the agent. */
  const REPORT_BACK = [
    /(?:^\W*|[,:;—] ?|\b(?:and|then|just|please) )(?:(?:(?:tell|give|send|show|ping) me|let me know)(?! $|[.!]?$)|report back|(?:paste|share|send)\b.*\b(?:here|output|logs?|errors?|results?|what)\b)/i,
    /\b(?:d[ií]me|(?:av[ií]sa|conf[ií]rma|p[aá]sa|env[ií]a|cu[eé]nta|ind[ií]ca)me|me (?:diga|diz|avis[ae]|envi[ae]|mand[ae]|pass[ae]|informe)|(?:dis|dites|(?:envoie|donne|indique|colle)z?)-moi|(?:sag|schick|gib|nenn)e? (?:mir|bescheid))\b(?!(?: bescheid)?,? $)|(?:пришли|скажи|напиши)(?:те)?(?=[ ,])(?!,? $)/i,
    /(?:告[诉訴]|[发發贴貼][给給]|回[复覆])我(?!的|们)|[贴貼发發](?:上|出|过|過)[来來]|(?:教えて|知らせて?|(?:共有|報告)して|貼って|貼り付けて|送って)(?:ください|下さい)|(?:알려|보내|말씀해|공유해|붙여) ?(?:주세요|줘)/,
  ];
  /** An order to answer or to decide. */
  const ASKS_FOR_ANSWER = [
    /(?:^\W*|[,:;—] ?|\b(?:and|then|just|please|you can) )(?:paste(?!.* (?:in|into|onto) )|(?:reply|answer|respond) (?:with|these|ok|yes|\W)|say (?:when|which|how|what|go\b|yes|\W))/i,
    /(?:^\W*|\bplease )(?:confirm|approve|choose|pick|clarify|provide|share|specify)\b|\bplease (?:review|select|answer|reply|describe)\b/i,
    /\bbitte (?:(?:be)?antworte|bestätige|wähle|teile)|(?:^\W*|por favor,? |merci de |veuillez )(?:confirm(?:[ae]|e[rz])|respond[ae]|elige|escolha|choisi(?:s|r|ssez)|réponds)\b|подтверди(?:те)?\s|выбери/i,
    /[请請](?:你|您|先)?(?:告[诉訴知]|[确確][认認]|提供|[选選]|回[复覆答]|[审審])|回[复覆] ?[“「"`]|(?:選んで|(?:選択|回答|返信|指示|承認)して|ご指示|ご回答)ください|(?:선택해|골라|답해|승인해) ?주세요/,
  ];
  /** The agent's next step hangs on the user's. */
  const HANGS_ON_USER = [
    /\b(?:once|when|after|if|as soon as) (?:you(?! see| get| run into| ask)|approved|confirmed|done|I have|th\w+ (?:looks|sounds|is done))\b.*\b(?:I|we)(?:'ll| will| can)\b|^once .*, I'll\b|\bso (?:that )?I can\b(?!')/i,
    /\bI(?:'ll| still)? need (?:you|the|your|a|to know)\b|\b(?:awaiting|(?<!when |while )wait(?:ing)? (?:for|on)) (?:your\b|["“])|\b(?:needs?|still requires?|pending) your\b|\b(?:I|we) (?:can't|cannot|won't) (?:proceed|continue|go on)\b/i,
    /\b(?:aguard(?:o|ando)|esper(?:o|ando)|j'attends|warte auf) (?:a |o )?(?:s[eu]+a?|tu|ton|ta|votre|deine?|ihre?)\b|жду (?:тво|ваш|подтвержд)/i,
    /等待?[你您]的?(?:[确確][认認]|回[复覆]|批准)|[确確][认認](?:无误)?[后後][，,]?我|(?:承認|指示|回答|返答)を?お?待ち/,
  ];
  /** The work stands ready until the user lets it go on. */
  const NEEDS_GO_AHEAD =
    /\b(?:ready|standing by)\b.*\bwhen(?:ever)? you(?: are\W*$|'re ready| say| give)|\b(?:on|with|give(?: me)?) (?:your|the) (?:go|green light|ok|signal)\b|\byou to (?:sign off|approve|decide)|(?<!\bno )\b(?:decision|answer|input|approval)s? from you\b|\b(?:stopp|paus)\w+ (?:here )?for your\b|\bfor your (?:review|approval) before\b|\bI'll (?:wait|hold) until you\b/i;
  /** The user is to try what the agent cannot. */
  const ASKS_TO_TRY =
    /\b(?:please|por favor,?|bitte|merci de|veuillez) (?:re-?)?(?:test|try|prueb|essa[iy]|probier)|[请請](?:你|您)?(?:[测測][试試]|重[试試])|試して(?:みて)?ください|테스트해 ?(?:주|보)세요/i;
  const REQUEST = [REPORT_BACK, ASKS_FOR_ANSWER, HANGS_ON_USER, NEEDS_GO_AHEAD, ASKS_TO_TRY].flat();
  /** What follows it is left to the user's wish, or to trouble that may never come. */
  const OPTIONAL =
    /\bif\b(?! you(?: can)? (?:confirm|approve|agree|haven't|(?:give|send|share|paste|upload|provide|tell)\b(?!.*\bI can\b))| th\w+ (?:looks|sounds))|\b(?:happy to|feel free|I can also|how it goes|what you think|when(?:ever)? you (?:want|need|like)(?! (?:me )?to)|what you.* next)\b|\b(?:si|se (?:quiser|precisar|preferir|algo)|caso|qualquer|cualquier|wenn|falls(?! back))\b|если|必要なら|あれば|(?:あり|ござい)ましたら|気軽に|場合|如果|如需|如有|若|有需要|有任何|[随隨][时時]|필요|있으시?면|싶으|원하시?면|언제든/i;
  /** The same for what comes before it: "Send me the log if it fails". */
  const TRAILING_CONDITION =
    /(?<!\b(?:or|know|me|confirm)) if (?:it|that|anything|you (?:want|see|hit|get|run into))\b/i;
  /** A heading that makes all below it optional: "If it still fails". */
  const FALLBACK = /^#+ \W*if\b/i;
  const WILL_GO_ON = /\b(?:me to|I|we)(?:'ll)?(?: \w+){0,2} (?:proceed|go ahead)\b|\bbefore I\b/i;
  const SPEAKS_OF_ITSELF = /\b(?:I|me|happy to)\b|ます|我/i;

  /** A greeting, a farewell or "does that help?", which holds no task up. */
  const COURTESY = [
    /\b(?:can I (?:help|assist|do for)|anything else|what's (?:the )?next|any (?:other )?questions|th(?:at|is) (?:help|clear \w+ up|answer your)|what (?:would you like|do you want) to (?:work on|.*\b(?:next|today)))\b/i,
    /\b(?:(?:puedo|posso) (?:te |lhe )?a[yj]udar|puis-je.*(?:aider|faire pour)|kann ich.*(?:helfen|für)|algo más|mais alg|autre chose|noch etwas)|чем.*помочь|что-(?:то|нибудь) ещ/i,
    /(?:什[么麼]|其[他它]).*[帮幫]|[还還]有(?:什[么麼]|其[他它]|[别別]的)|お手伝い|(?:他|ほか)に(?:何|も|ご)|(?:무엇을|뭘|어떻게) 도와|더 (?:필요|궁금)/,
  ];
  /** A question that proposes more work. */
  const OFFER = [
    /\b(?:want me to|would you like|do you want|is there anything)\b|^\W*(?:want|need) /i,
    /\b(?:quieres|quer(?:és|es)?|deseas?|deseja|gostaria|te gustaría|veux-tu|tu veux|(?:voulez|souhaitez)-vous|soll ich|möchte(?:st|n)|willst du)\b|хочешь|хотите/i,
    /要我|[帮幫][你您]|ましょうか|드릴까요/,
  ];
  /** The work is on top of what was asked for, as explaining or committing it is. */
  const EXTRA = [
    /\b(?:(?:I|we|to|or) also|any (?:other|of these)|me to.* (?:explain|elaborate)|me to (?:help|commit))\b|\b(?:too|as well|enough)\?/i,
    /\b(?:soll ich|(?:quieres|quer|veux|tu|vous) que)\b.*\b(?:auch|también|também|aussi|erkläre|expli[cq])/i,
    /要我.*(?:[顺順]便|展[开開]|[详詳][细細]|解[释釋])|も.{0,8}ましょうか/,
  ];
  /** The work under way stops here. */
  const GOES_ON = [
    /\b(?:proceed(?:ing)?|continue|go (?:ahead|on)|keep going|move on|before (?:I|we))\b/i,
    /\b(?:contin[uú]|proced|pros+[ei]g|sig[ao]\b|fortfahren|weiter(?:machen)?\b)|продолж/i,
    /[继繼][续續]|進め|続け|계속|진행/,
  ];
  /** After finished work, only the next part of a plan is held up. */
  const NEXT_STEP = /\b(?:start|begin|(?:step|phase|task) \d+)\b/i;
  /** It asks to begin, or which way to go. */
  const NEXT_OR_FORK = [
    /\b(?:start|begin)\b|\bor (?:would|do|should|shall)\b|me to .*, or |\b(?:which|how would|(?:what|where|how)(?: \w+)? (?:would|do) you)\b/i,
    /\b(?:empie[cz]|comien[cz]|come[cç]|commenc|anfangen|beginnen|cuál|qual\b|quel|welche|prefier|prefer[ei]|préf[eè]r|lieber|ahora|agora|maintenant|jetzt)|^\W*(?:qué|cómo|o que|como|comment|was|wie)\s|\s(?:ou|oder|или)\s|¿.* o /i,
    /[开開]始|[现現]在|[还還]是|哪|什[么麼]|如何|ど[れのこう]|どちら|それとも|어느|어떤|어떻게|아니면/,
  ];
  /** The offer is to carry out, or to choose between, what the reply has only described. */
  const CARRIES_OUT = [
    /\b(?:implement|apply|fix|(?:make|create|do|write|run) (?:th(?:is|ese|at|ose|em)|it|the changes?))\b|me to:|you (?:like|want) (?!me|to).* or /i,
    /\b(?:implement|implément|ap+li[cq]|corri[jg]|umsetzen|beheben)|исправ|примен/i,
    /修[改复復正]|[执執]行|実[装行]|適用|수정|적용|구현/,
  ];
  /** The reply has found a fault, so what it offers is the cure. */
  const DIAGNOSES = /\b(?:root cause|to fix|the (?:fix|problem|issue|bug) is)\b/i;
  /** A plan that was written is no finished work. */
  const REPORTS_WORK =
    /(?:^\W*|[.!:] |\b(?:I|I['’]ve|have|been|all(?: \w+)?|successfully) )(?:done|fixed|added|updated|created|implemented|removed|changed|applied|committed|pushed|merged|completed|installed|built|refactored|renamed|replaced|deployed)\b(?!.{0,40}\bplan\b)|\b(?:is|are) (?:now|done|fixed|complete)\b|\btests pass|ed successfully\b|\bwhat (?:I )?changed\b/i;

  const lines: string[] = [];
  let openFence: string | undefined;
  let above = "";
  for (const line of reply.split(/\r\n?|\n/)) {
    const start = line.slice(0, MAX_LINE);
    const fence = FENCE.exec(start)?.[1];
    if (openFence) {
      if (fence?.startsWith(openFence) && line.trim() === fence) openFence = undefined;
    } else if (fence) openFence = fence;
    else if (isProse(start)) {
      const wraps = lines.at(-1)?.endsWith(above) && WRAPPED.test(`${above.slice(-1)}\n${start}`);
      lines.push((wraps ? `${lines.pop()} ${line.trim()}` : line.trimEnd()).slice(-MAX_LINE));
    }
    above = line.trimEnd();
  }

  function isProse(line: string): boolean {
    const isCode = INDENTED_CODE.test(line) && !ITEM.test(lines.at(-1) ?? "");
    const hasWords = /[\p{L}\p{N}]/u.test(line.replace(TAGS_AND_LINK_TARGETS, ""));
    return hasWords && !isCode && !DIRECTIVE.test(line);
  }

  const has = (text: string, wordings: RegExp[]): boolean => wordings.some((one) => one.test(text));
  const says = (pattern: RegExp): boolean =>
    lines.slice(-MAX_LINES).some((line) => pattern.test(line));

  /** Last line first. Lists, and the lines that lead into them, are no paragraphs of their own. */
  function closing(): string[] {
    const taken: string[] = [];
    let paragraphs = 0;
    for (const line of lines.slice(-MAX_CLOSING_LINES).reverse()) {
      if (HEADING.test(line) && paragraphs > 0) break;
      if (FALLBACK.test(line)) return taken.filter((below) => has(below, QUESTION));
      if (MENU.test(line)) {
        let items = "";
        while (ITEM.test(taken.at(-1) ?? "")) items += ` ${taken.pop()}`;
        taken.push(`${line}${items.slice(0, MAX_LINE).replace(/[.?]/g, "")} …?`);
      } else taken.push(line);
      const isRemark = taken.length === 1 && line.length <= MAX_REMARK;
      if (!(ITEM.test(line) || LEAD_IN.test(line) || isRemark)) paragraphs++;
      if (HEADING.test(line) || paragraphs === MAX_PARAGRAPHS) break;
    }
    return taken;
  }

  function kindOfQuestion(words: string): Ending {
    if (has(words, GOES_ON)) return "question";
    if (has(words, COURTESY) || has(words, EXTRA)) return "offer";
    if (!has(words, OFFER)) return "question";
    if (says(REPORTS_WORK)) return NEXT_STEP.test(words) ? "question" : "offer";
    const isUndone = has(words, NEXT_OR_FORK) || has(words, CARRIES_OUT) || says(DIAGNOSES);
    return isUndone ? "question" : "offer";
  }

  function kindOfStatement(words: string, isItem: boolean): Ending {
    const [certain = ""] = TRAILING_CONDITION.test(words) ? [] : words.split(OPTIONAL);
    // A list's orders are steps for the user to try, unless one reports back.
    if (isItem) return has(certain, REPORT_BACK) ? "request" : "statement";
    if (has(certain, REQUEST)) return "request";
    if (certain === words || !SPEAKS_OF_ITSELF.test(words)) return "statement";
    return WILL_GO_ON.test(words) && !says(REPORTS_WORK) ? "request" : "offer";
  }

  const kinds = closing().flatMap((line, fromEnd) => {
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
      const isQuestion = !line.startsWith("|") && has(words, QUESTION);
      const isAddressed = PERSONAL.test(sentence) || !RHETORICAL.test(sentence);
      if (isQuestion && (isLast || (isAddressed && !QUOTED.test(sentence))))
        return kindOfQuestion(words);
      return kindOfStatement(words, ITEM.test(line));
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
