import { formatSpan, plain } from "../sessions/words.ts";
import type { Stats, Tally } from "./summary.ts";

/** "Agents waited 2h 5m for you, over 41 requests." and what stands behind that figure. */
export function formatStats(stats: Stats): [headline: string, detail: string] {
  const totals = [
    stats.workedMs > 0 && `Time at work: ${formatHours(stats.workedMs)}.`,
    stats.unreadMs > 0 && `Finished work lay unread for ${formatHours(stats.unreadMs)}.`,
  ];
  const worked = totals.filter(Boolean).join(" ");
  const none = stats.unreadMs > 0 ? "No agent asked you anything." : "No agent waited for you.";
  if (stats.waits === 0) return [none, worked];
  const requests = `${stats.waits} ${stats.waits === 1 ? "request" : "requests"}`;
  const median = formatSpan(stats.medianWaitMs ?? 0);
  const typical = `Median ${median}, longest ${formatHours(stats.longestWaitMs ?? 0)}.`;
  return [
    `Agents waited ${formatHours(stats.waitedMs)} for you, over ${requests}.`,
    `${typical} At least one was waiting for ${formatHours(stats.anyWaitedMs)}. ${worked}`,
  ];
}

export function statsTables(stats: Stats): [heading: string, rows: Tally[]][] {
  const byName: [string, Tally[]] = ["Named session", stats.byName];
  return [
    ["Project", stats.byProject],
    ...(stats.byName.length > 0 ? [byName] : []),
    ["Agent", stats.byAgent],
    ["Request", stats.byRequest],
    ["Asked most often", stats.commands],
  ];
}

/** A total stays in hours, since "1d" would stand for anything from 24 to 47 of them. */
export function formatHours(ms: number): string {
  return ms < 86_400_000 ? formatSpan(ms) : `${Math.floor(ms / 3_600_000)}h`;
}

const MAX_ROWS = 10;

/** What `beckon stats` prints. `widthOf` gives the columns that a text takes in a terminal. */
export function statsReport(stats: Stats, widthOf: (text: string) => number): string {
  const tables = statsTables(stats)
    .filter(([, rows]) => rows.length > 0)
    .map(([heading, rows]) => [
      [heading, "Waits", "Waited"],
      ...rows
        .slice(0, MAX_ROWS)
        .map(({ name, waits, waitedMs }) => [
          plain(name, 40),
          String(waits),
          formatHours(waitedMs),
        ]),
      ...(rows.length > MAX_ROWS ? [[`and ${rows.length - MAX_ROWS} more`]] : []),
    ]);
  const width = Math.max(...tables.flat().map(([name = ""]) => widthOf(name)));
  const line = ([name = "", waits = "", waited = ""]: string[]): string => {
    const padding = " ".repeat(width - widthOf(name));
    return `${name}${padding}${waits.padStart(8)}${waited.padStart(10)}`.trimEnd();
  };
  return [
    formatStats(stats).join("\n").trimEnd(),
    ...tables.map((table) => table.map(line).join("\n")),
  ].join("\n\n");
}
