import { UPGRADE_PART } from "../app/upgrade.ts";
import { ask, isOld, liveEndpoint, OldWatcher } from "../http/client.ts";
import type { HealthReport } from "../http/service.ts";

/** What the watcher says of itself. That it is of an older version is more than it may know. */
export async function healthReport(timeoutMs = 15_000): Promise<HealthReport> {
  const report = await ask<HealthReport>("GET", "/v1/health", undefined, { timeoutMs });
  if (!isOld(await liveEndpoint())) return report;
  const { message, remedy = "" } = new OldWatcher();
  const upgrade = { part: UPGRADE_PART, ok: false, detail: message.replace(/\.$/, ""), remedy };
  const others = report.health.filter(({ part }) => part !== UPGRADE_PART);
  return { ...report, health: [upgrade, ...others] };
}
