import { UsageError } from "../system/errors.ts";

export const SESSION_HINT =
  "SESSION is a session's number, or any part of its name or branch that no other has.";

export function sessionRoute(named: string, action: string): string {
  // A URL would resolve dots away.
  if (/^\.{0,2}$/.test(named)) throw new UsageError(SESSION_HINT);
  return `/v1/sessions/${encodeURIComponent(named)}/${action}`;
}
