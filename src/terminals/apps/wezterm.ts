import { findProgram, run } from "../../system/run.ts";
import type { Terminal } from "../layers.ts";
import { records, text } from "../programs.ts";

export const wezterm: Terminal = {
  name: "WezTerm",
  process: /^wezterm-(gui|mux-ser)/,
  app: /^(com\.github\.wez|org\.wezfurlong)\.wezterm$/,
  claims: (env) => env.TERM_PROGRAM === "WezTerm",
  remedy: "Put `wezterm`, version 20230326 or later, on the PATH that Beckon starts with.",
  async find({ env, tty }, survey) {
    const { WEZTERM_UNIX_SOCKET, WEZTERM_PANE } = env;
    const program =
      process.platform === "darwin" && !findProgram("wezterm")
        ? "/Applications/WezTerm.app/Contents/MacOS/wezterm"
        : "wezterm";
    const cli = (...words: string[]) =>
      run([program, "cli", "--no-auto-start", ...words], { env: { WEZTERM_UNIX_SOCKET } });
    const list = (what: string) =>
      survey.once(`wezterm ${what} ${WEZTERM_UNIX_SOCKET}`, async () =>
        records((await cli(what, "--format", "json")).stdout),
      );
    const pane = (await list("list")).find((one) =>
      tty && one.tty_name ? one.tty_name === tty : text(one.pane_id) === WEZTERM_PANE,
    );
    if (!pane) return null;
    const clients = await list("list-clients");
    return {
      title: text(pane.title),
      focused:
        clients.length > 0
          ? clients.every((client) => client.focused_pane_id === pane.pane_id)
          : null,
      windowTitle: text(pane.window_title),
      select: async () => (await cli("activate-pane", "--pane-id", text(pane.pane_id))).ok,
    };
  },
};
