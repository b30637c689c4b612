import { call } from "../bus.ts";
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
    const tabs = await survey.once(`gnome-terminal ${name}`, async () =>
      records(
        await call(
          search,
          "GetResultMetas",
          "as",
          await call(search, "GetInitialResultSet", "as", []),
        ),
      ),
    );
    const tab = tabs.find((one) => one.id === id);
    if (!tab) return null;
    const title = text(tab.name);
    // A window bears its front tab's title, which tells the tab only if no other has the same.
    const telling = title !== "" && tabs.filter((one) => one.name === tab.name).length === 1;
    const front = await survey.front().catch(() => undefined);
    return {
      title,
      focused: telling && front ? front.title === title : null,
      windowTitle: title,
      select: () => call(search, "ActivateResult", "sasu", id, [], 0).then(() => true),
    };
  },
};
