import { UsageError } from "../system/errors.ts";

export function sessionRoute(named: string, action: string): string {
  // A URL would resolve dots away.
  if (/^\.{0,2}$/.test(named)) throw new UsageError("SESSION is a session's number or name.");
  return `/v1/sessions/${encodeURIComponent(named)}/${action}`;
}
