import type { Session } from "../../sessions/session.ts";
import { plain } from "../../sessions/words.ts";
import { hoursWords, statsTables, statsWords } from "../../stats/report.ts";
import type { Stats, Tally } from "../../stats/summary.ts";
import type { Timeline } from "../../stats/timeline.ts";
import { ask } from "./api.ts";
import { element, find, setText } from "./dom.ts";
import { showTimeline } from "./lanes.ts";

const CHANGED_MS = 5000;
const UNCHANGED_MS = 30_000;
const MOST_ROWS = 5;

let asked = { at: -Infinity, states: "" };

/**
 * History is read from the database, so it is asked for soon after a change of state, and otherwise
 * seldom.
 */
export async function refreshHistory(sessions: readonly Session[]): Promise<void> {
  const states = sessions.map(({ id, since }) => id + since).join();
  if (performance.now() - asked.at < (states === asked.states ? UNCHANGED_MS : CHANGED_MS)) return;
  asked = { at: performance.now(), states };
  // A failure leaves the last picture; the stream of sessions is what reports a lost watcher.
  await Promise.allSettled([
    ask<Timeline>(`/v1/timeline?from=${new Date().setHours(0, 0, 0, 0)}`).then(showTimeline),
    ask<Stats>("/v1/stats?since=7d").then(showStats),
  ]);
}

function showStats(stats: Stats): void {
  const [headline, detail] = statsWords(stats);
  find("#week").hidden = stats.waits === 0;
  setText(find("#week strong"), headline);
  setText(find("#week strong + span"), detail);
  const tables = statsTables(stats).filter(([, rows]) => rows.length > 0);
  find("#tallies").replaceChildren(
    ...tables.map(([heading, rows]) =>
      table(heading, rows, rows === stats.commands ? "waits" : "waitedMs"),
    ),
  );
}

function table(
  heading: string,
  rows: readonly Tally[],
  measure: "waits" | "waitedMs",
): HTMLElement {
  const row = (tag: string, ...cells: string[]) =>
    element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const body = rows.slice(0, MOST_ROWS).map((tally) => {
    const line = row("td", plain(tally.name), String(tally.waits), hoursWords(tally.waitedMs));
    line.style.setProperty("--share", `${(tally[measure] / (rows[0]?.[measure] || 1)) * 100}%`);
    return line;
  });
  return element("table", "tally", row("th", heading, "Waits", "Waited"), ...body);
}
