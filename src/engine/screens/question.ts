import type { ScreenPatterns } from "../../agents/screen-patterns.ts";
import { isBusyAnyway } from "../../sessions/evidence.ts";
import { type Row, shownOf } from "../../sessions/row.ts";

/**
 * Why a row's screen is worth reading.
 * - `silent-dialog`: nothing would report a request, so one may be open at any time.
 * - `stalled-turn`: requests are reported, so only a turn that has gone quiet is in doubt.
 * - `open-dialog`: the screen showed a request, and only the screen can tell of its end.
 * - `answer`: a hook told of a request, and only the terminal can tell of its answer.
 * - `main-agent`: a subagent keeps the status busy, whatever the main agent does.
 * - `home`: the turn is over, and only the screen would show that the user has left it behind.
 */
export type Question =
  "silent-dialog" | "stalled-turn" | "open-dialog" | "answer" | "main-agent" | "home";

/** Null where another source explains a local row, or no terminal is its own. */
export function questionAbout(row: Row, patterns: ScreenPatterns): Question | null {
  if (!hasOwnTerminal(row)) return null;
  const { shown, screen } = row;
  const evidence = shownOf(row)?.evidence;
  const reading = evidence?.reading;
  if (reading?.source === "title") return "answer";
  if (awaitsAssumedMenu(row)) return "answer";
  if (patterns.hasRuledInputBox && evidence && isBusyAnyway(evidence)) return "main-agent";
  if (reading && !reading.lags) return null;
  const isShownAsSeen = screen?.rule === shown.rule;
  if (isShownAsSeen) return screen.state === "blocked" ? "open-dialog" : "silent-dialog";
  const hasHooks = typeof evidence?.reportedAt === "number";
  switch (shown.state) {
    case "unknown":
      return "silent-dialog";
    case "ready":
      return hasHooks ? null : "silent-dialog";
    case "working":
      return hasHooks && !patterns.cannotReportRequests ? "stalled-turn" : "silent-dialog";
    case "blocked":
      return shown.tracked ? null : "answer";
    case "done":
    case "errored":
    case "interrupted":
      return patterns.home ? "home" : null;
    default:
      return null;
  }
}

/** No source knows of a menu that opens after a turn. An adapter only concludes that it does. */
export function awaitsAssumedMenu(row: Row): boolean {
  const { state, tracked } = row.shown;
  const requests = shownOf(row)?.evidence.requests ?? [];
  return state === "blocked" && !tracked && requests.some(({ outlivesTurn }) => outlivesTurn);
}

function hasOwnTerminal({ death, suspendedAt, surroundings }: Row): boolean {
  const { terminal, headless, parent, viewer } = surroundings;
  const runs = !death && suspendedAt === undefined;
  const isInBackground = headless || parent || viewer !== undefined;
  return runs && !isInBackground && Boolean(terminal?.tty || terminal?.leader);
}
