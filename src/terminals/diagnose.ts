import { Failure, messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import { currentDesktop, NO_DESKTOP } from "./desktops/index.ts";

/** Which desktop was detected, and whether it lets Beckon list its windows. It raises none. */
export async function diagnose(): Promise<Health[]> {
  const part = "focus";
  const desktop = currentDesktop();
  // A server has no desktop, and nothing is wrong with that.
  if (!desktop) {
    const detail = `${NO_DESKTOP.cause}, so only panes of tmux, zellij and screen can be selected`;
    return [{ part, ok: true, unproven: true, detail }];
  }
  try {
    await desktop.windows();
    const detail = `${desktop.name} lists its windows, so Beckon can raise them and tell which is in front`;
    return [{ part, ok: true, detail }];
  } catch (error) {
    const detail = `Windows cannot be raised on ${desktop.name}: ${messageOf(error)}`;
    const remedy = (error instanceof Failure && error.remedy) || NO_DESKTOP.remedy;
    return [{ part, ok: false, detail, remedy }];
  }
}
