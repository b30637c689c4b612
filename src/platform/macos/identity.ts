// macOS charges a request to the program that launchd or the user started: Beckon.app or a
// terminal.
import { userInfo } from "node:os";
import { resolve } from "node:path";
import type { Health } from "../../system/health.ts";

export const APP_ID = "beckon-tray";
export const APP_NAME = "Beckon.app";
/** Beckon.app sets this variable for what it starts. */
export const APP_VARIABLE = "BECKON_APP";

/** The bundle id of the application whose permissions apply to this process. */
export function responsibleApp(): string {
  if (process.env[APP_VARIABLE]) return APP_ID;
  return process.env.__CFBundleIdentifier ?? "";
}

/**
 * False under a HOME made for a trial. launchd's jobs and the permissions belong to the account,
 * so such a Beckon must leave them alone.
 */
export function isAccountHome(): boolean {
  const account = userInfo().homedir;
  return resolve(process.env.HOME || account) === resolve(account);
}

export function identityHealth(): Health {
  const part = "identity";
  const app = responsibleApp();
  if (app === APP_ID) return { part, ok: true, detail: "runs as Beckon.app, through launchd" };
  const isBareJob = !app && process.ppid === 1;
  if (!isBareJob)
    return { part, ok: true, detail: `has the permissions of ${app || "its caller"}` };
  return {
    part,
    ok: false,
    detail: "Beckon was started without Beckon.app, so macOS may refuse it Automation unasked",
    remedy: "Run `beckon install`, `beckon stop` and `beckon start`.",
  };
}
