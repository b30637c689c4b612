import { DURATION_HINT, parseDuration } from "../config/duration.ts";
import { ask, NotRunning } from "../http/client.ts";
import { beckonPaths } from "../platform/paths.ts";
import { statsReport } from "../stats/report.ts";
import { type Stats, summarize } from "../stats/summary.ts";
import { readHistory } from "../store/stopped-history.ts";
import { UsageError } from "../system/errors.ts";
import type { Command } from "./command.ts";
import { jsonText } from "./json.ts";

const stats: Command = async ({ options }) => {
  const since = String(options.since ?? "7d");
  const ms = parseDuration(since);
  if (!ms)
    throw new UsageError(`--since expects ${DURATION_HINT}, and got ${JSON.stringify(since)}.`);
  const found = await ask<Stats>("GET", `/v1/stats?since=${encodeURIComponent(since)}`).catch(
    (error: unknown) => {
      if (error instanceof NotRunning) return fromDatabase(ms);
      throw error;
    },
  );
  console.log(
    options.json ? jsonText(found) : `Last ${since}: ${statsReport(found, Bun.stringWidth)}`,
  );
  return 0;
};

export default stats;

async function fromDatabase(ms: number): Promise<Stats> {
  const now = Date.now();
  return summarize(readHistory(beckonPaths().database, now - ms), now - ms, now);
}
