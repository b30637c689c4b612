import { Failure, messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import { currentDesktop, NO_DESKTOP } from "./desktops/index.ts";

/** Which desktop was detected and whether it lets Beckon at its windows. It raises none. */
export async function diagnose(): Promise<Health[]> {
  const part = "focus";
  const desktop = currentDesktop();
  // A server has no desktop, and nothing is wrong with that.
  if (!desktop)
    return [
      {
        part,
        ok: true,
        detail: `${NO_DESKTOP[0]}, so only panes of tmux, zellij and screen can be selected`,
      },
    ];
  try {
    await desktop.windows();
    return [
      {
        part,
        ok: true,
        detail: `${desktop.name} lists its windows, so Beckon can raise them and tell which is in front`,
      },
    ];
  } catch (error) {
    const remedy = (error instanceof Failure && error.remedy) || NO_DESKTOP[1];
    return [
      {
        part,
        ok: false,
        detail: `Windows cannot be raised on ${desktop.name}: ${messageOf(error)}`,
        remedy,
      },
    ];
  }
}
