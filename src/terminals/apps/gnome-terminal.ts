import { call } from "../../system/bus.ts";
import type { Terminal } from "../layers.ts";
import { records, text } from "../programs.ts";

/** Its tabs can be reached only through what it offers to GNOME's search. */
export const gnomeTerminal: Terminal = {
  name: "GNOME Terminal",
  process: /^gnome-terminal-/,
  app: /^(gnome-terminal-server|org\.gnome\.Terminal)$/,
  claims: (env) => Boolean(env.GNOME_TERMINAL_SCREEN),
  remedy:
    "Run `gsettings set org.gnome.Terminal.Legacy.Settings shell-integration-enabled true`, then restart GNOME Terminal.",
  async find({ env }, survey) {
    const id = env.GNOME_TERMINAL_SCREEN?.split("/").at(-1)?.replaceAll("_", "-");
    const name = env.GNOME_TERMINAL_SERVICE ?? "org.gnome.Terminal";
    const search = {
      name,
      path: "/org/gnome/Terminal/SearchProvider",
      interface: "org.gnome.Shell.SearchProvider2",
    };
    const tabs = await survey.once(`gnome-terminal ${name}`, async () => {
      const ids = await call(search, "GetInitialResultSet", "as", []);
      return records(await call(search, "GetResultMetas", "as", ids));
    });
    const tab = tabs.find((one) => one.id === id);
    if (!tab) return null;
    const title = text(tab.name);
    // A window has the title of its front tab. That names the tab if no other has the same title.
    const titleIsUnique = title !== "" && tabs.filter((one) => one.name === tab.name).length === 1;
    const front = await survey.front().catch(() => undefined);
    return {
      title,
      focused: titleIsUnique && front ? front.title === title : null,
      windowTitle: title,
      select: () => call(search, "ActivateResult", "sasu", id, [], 0).then(() => true),
    };
  },
};
