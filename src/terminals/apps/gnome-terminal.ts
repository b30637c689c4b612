import * as z from "zod/mini";
import type { Env } from "../../platform/platform.ts";
import { type BusObject, call } from "../../system/bus.ts";
import type { Terminal } from "../layers.ts";
import { itemsOf, textField } from "../programs.ts";
import { activateApplication } from "./gtk-application.ts";

const PATH = "/org/gnome/Terminal";
const tabSchema = z.object({ id: z.string(), name: textField });

/** Its tabs can be reached only through what it offers to GNOME's search. */
export const gnomeTerminal: Terminal = {
  name: "GNOME Terminal",
  process: /^gnome-terminal-/,
  app: /^(gnome-terminal-server|org\.gnome\.Terminal)$/,
  claims: (env) => Boolean(env.GNOME_TERMINAL_SCREEN),
  savesTitles: true,
  remedy:
    "Run `gsettings set org.gnome.Terminal.Legacy.Settings shell-integration-enabled true`, " +
    "then restart GNOME Terminal.",
  async find({ env }, probe) {
    const search = searchOf(env);
    const tabs = await probe.once(`gnome-terminal ${search.name}`, async () => {
      const ids = await call(search, "GetInitialResultSet", "as", []);
      return itemsOf(tabSchema, await call(search, "GetResultMetas", "as", ids));
    });
    if (!tabIdOf(env)) return null;
    // The search leaves out a tab in which nothing has set a title.
    const title = tabs.find((tab) => tab.id === tabIdOf(env))?.name ?? "";
    // A window has the title of its front tab. That names the tab if no other has the same title.
    const titleIsUnique = title !== "" && tabs.filter((tab) => tab.name === title).length === 1;
    const front = await probe.front().catch(() => undefined);
    return {
      title: title || null,
      focused: titleIsUnique && front ? front.title === title : null,
      windowTitle: title,
      select: () => selectTab(env).then(() => true),
    };
  },
  /** It keeps the token for the next window that it presents, which is the tab's. */
  async raiseWithToken({ env }, token) {
    await activateApplication(searchOf(env).name, PATH, token);
    await selectTab(env);
    return "pane";
  },
};

function searchOf(env: Env): BusObject {
  return {
    name: env.GNOME_TERMINAL_SERVICE ?? "org.gnome.Terminal",
    path: `${PATH}/SearchProvider`,
    interface: "org.gnome.Shell.SearchProvider2",
  };
}

function tabIdOf(env: Env): string | undefined {
  return env.GNOME_TERMINAL_SCREEN?.split("/").at(-1)?.replaceAll("_", "-");
}

function selectTab(env: Env): Promise<unknown> {
  return call(searchOf(env), "ActivateResult", "sasu", tabIdOf(env), [], 0);
}
