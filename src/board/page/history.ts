import type { Session } from "../../sessions/session.ts";
import { plain } from "../../sessions/words.ts";
import { formatHours, formatStats, statsTables } from "../../stats/report.ts";
import type { Stats, Tally } from "../../stats/summary.ts";
import type { Timeline } from "../../stats/timeline.ts";
import { ask } from "./api.ts";
import { element, find, setText } from "./dom.ts";
import { showTimeline } from "./lanes.ts";
import { refreshRules } from "./rules.ts";

const CHANGED_MS = 5000;
const UNCHANGED_MS = 30_000;
const MAX_ROWS = 5;

/** The headings of the tables that the user has unfolded. */
const unfolded = new Set<string>();
let asked = { at: -Infinity, states: "" };

/**
 * History is read from the database, so it is asked for soon after a change of state, and otherwise
 * seldom.
 */
export async function refreshHistory(sessions: readonly Session[]): Promise<void> {
  const states = sessions.map(({ id, since }) => id + since).join();
  if (performance.now() - asked.at < (states === asked.states ? UNCHANGED_MS : CHANGED_MS)) return;
  asked = { at: performance.now(), states };
  void refreshRules();
  const loads = await Promise.allSettled([
    ask<Timeline>(`/v1/timeline?from=${new Date().setHours(0, 0, 0, 0)}`).then(showTimeline),
    ask<Stats>("/v1/stats?since=7d").then(showStats),
  ]);
  const failure: Error | undefined = loads.find((load) => load.status === "rejected")?.reason;
  const notice = find("#history-failed");
  notice.hidden = !failure;
  setText(notice, failure ? `The history could not be loaded: ${failure.message}` : "");
}

function showStats(stats: Stats): void {
  const [headline, detail] = formatStats(stats);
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
  const body = rows.map((tally, index) => {
    const line = row("td", plain(tally.name), String(tally.waits), formatHours(tally.waitedMs));
    line.style.setProperty("--share", `${(tally[measure] / (rows[0]?.[measure] || 1)) * 100}%`);
    line.classList.toggle("extra", index >= MAX_ROWS);
    return line;
  });
  const head = row("th", heading, "Waits", "Waited");
  const whole = element("div", "", element("table", "tally", head, ...body));
  if (rows.length > MAX_ROWS) whole.append(foldButton(whole, heading, rows.length - MAX_ROWS));
  return whole;
}

function foldButton(table: HTMLElement, heading: string, extraRows: number): HTMLElement {
  const button = element("button", "fold");
  const show = (): void => {
    table.classList.toggle("unfolded", unfolded.has(heading));
    button.textContent = unfolded.has(heading) ? "Show fewer" : `Show ${extraRows} more`;
  };
  button.addEventListener("click", () => {
    if (!unfolded.delete(heading)) unfolded.add(heading);
    show();
  });
  show();
  return button;
}
