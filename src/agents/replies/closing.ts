export interface Sentence {
  /** From its first letter, without Markdown, code, or the brackets, quotes and emoji at its end. */
  words: string;
  isItem: boolean;
  isQuoted: boolean;
  /** Nothing follows it. */
  isLast: boolean;
}

export interface Closing {
  sentences: Sentence[];
  /** All the prose, which leaves out code blocks and rules. */
  prose: string;
  lastLine: string;
}

/**
 * A reply's closing: the last two paragraphs of its last section, with their lists and a short
 * remark below them. Its source is copied into the plugins: it may use nothing from outside.
 */
export function closingOf(reply: string): Closing {
  const MAX_BLOCK = 800;
  const MAX_LINES = 400;
  const MAX_CLOSING_BLOCKS = 30;
  const MAX_REMARK = 400;
  const MAX_PARAGRAPHS = 2;

  const FENCE = /^\s*(?:[-*+] |\d+[.)] )?(`{3,}(?=[^`]*$)|~{3,})/;
  const INDENTED_CODE = /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)]) )/;
  const DIRECTIVE = /^::[\w-]+\{/;
  const HEADING = /^#+ /;
  const LEAD_IN = /[:：]\**$/;
  const BULLET = /^\s*\||^\s*\W{0,4}(?:[-*+•] |(?:\d+|[a-z])[.)]\**\s|option \w\b)/i;
  const INLINE_CODE = /(`+).+?\1/g;
  const TAGS_AND_LINK_TARGETS = /<\/?[a-z][^<>]*>|<!--.*?-->|(?<=\])\([^()]*\)/gi;
  const SENTENCE_BREAK =
    /(?<=[.!?؟])(?<!e\.g\.|i\.e\.|vs\.|^\s*\d+\.)\s+(?!(?:Yes|No)[.,])|(?<=[。！？])(?![」』）])/;
  const OPENERS = /^\P{L}+/u;
  // White space, closing brackets and quotes, emoji, and the marks that join emoji.
  const CLOSERS = /[\s~"'\p{Pe}\p{Pi}\p{Pf}\p{So}\p{Sk}\p{Cf}\p{Variation_Selector}]+$/u;
  const QUOTED = /^>|[?？؟]\s*["”»」』]\P{L}*$/u;
  /** "Shall I:" with its list below is one question. */
  const MENU =
    /(?:^\W*|[.!] )(?:(?:do you |would you )?(?:want|like)(?: me)?(?: to)?|(?:shall|should) I)\b[^.?]*:\W*$/i;
  /** A heading that makes all below it optional: "If it still fails". */
  const FALLBACK = /^#+ \W*if\b/i;

  const isItem = (block = ""): boolean => BULLET.test(block) || /^\s/.test(block);

  /** An empty line stands for each code block. */
  function linesOutsideCode(): string[] {
    const lines: string[] = [];
    let openFence: string | undefined;
    for (const line of reply.trimEnd().split(/\r\n?|\n/)) {
      const fence = FENCE.exec(line.slice(0, MAX_BLOCK))?.[1];
      if (!openFence) {
        openFence = fence;
        lines.push(fence ? "" : line);
      } else if (fence?.startsWith(openFence) && line.trim() === fence) openFence = undefined;
    }
    return lines;
  }

  /** Paragraphs, list items and headings, each on one line. */
  const blocks: string[] = [];
  let lastLine = "";
  let isInBlock = false;
  for (const line of linesOutsideCode().slice(-MAX_LINES)) {
    const start = line.slice(0, MAX_BLOCK);
    const goesOn: boolean = isInBlock && !BULLET.test(start) && !HEADING.test(start);
    const isCode: boolean = INDENTED_CODE.test(start) && !goesOn && !isItem(blocks.at(-1));
    const hasWords = /[\p{L}\p{N}]/u.test(start.replace(TAGS_AND_LINK_TARGETS, ""));
    const isProse: boolean = hasWords && !isCode && !DIRECTIVE.test(start);
    isInBlock = isProse && !HEADING.test(start) && !start.startsWith("|");
    if (!isProse) continue;
    lastLine = line.trim().slice(-MAX_BLOCK);
    blocks.push((goesOn ? `${blocks.pop()} ${lastLine}` : line.trimEnd()).slice(-MAX_BLOCK));
  }

  /** Last first. Lists, and the lines that lead into them, are no paragraphs of their own. */
  function closingBlocks(): string[] {
    const taken: string[] = [];
    let paragraphs = 0;
    for (const block of blocks.slice(-MAX_CLOSING_BLOCKS).reverse()) {
      if (HEADING.test(block) && paragraphs > 0) break;
      if (FALLBACK.test(block)) return taken.filter((below) => below.includes("?"));
      if (MENU.test(block)) {
        let items = "";
        while (isItem(taken.at(-1))) items += ` ${taken.pop()}`;
        taken.push(`${block}${items.slice(0, MAX_BLOCK).replace(/[.?]/g, "")} …?`);
      } else taken.push(block);
      const isRemark = taken.length === 1 && block.length <= MAX_REMARK;
      if (!(isItem(block) || LEAD_IN.test(block) || isRemark)) paragraphs++;
      if (HEADING.test(block) || paragraphs === MAX_PARAGRAPHS) break;
    }
    return taken;
  }

  const taken = closingBlocks();
  const sentences = taken.flatMap((block, fromEnd) =>
    block
      .replace(INLINE_CODE, "`code`")
      .replace(TAGS_AND_LINK_TARGETS, "")
      .replace(/[*_]/g, "")
      .replace(/[❓❔](?=\P{L}*$)/gu, "?")
      .replace(/’/g, "'")
      .split(SENTENCE_BREAK)
      .filter((sentence) => /\p{L}/u.test(sentence) && !block.startsWith("|"))
      .map((sentence, index, all) => ({
        words: sentence.replace(OPENERS, "").replace(CLOSERS, ""),
        isItem: BULLET.test(block),
        isQuoted: QUOTED.test(sentence),
        isLast: fromEnd === 0 && index === all.length - 1,
      })),
  );
  return { sentences, prose: blocks.join("\n"), lastLine };
}
