import * as z from "zod/mini";
import { Failure } from "../../system/errors.ts";
import { findProgram, run } from "../../system/run.ts";
import type { Terminal } from "../layers.ts";
import { paneTextOf } from "../pane-text.ts";
import { itemsOf, textField } from "../programs.ts";

/** On macOS the program is not put on the PATH. */
const IN_APP_BUNDLE = "/Applications/WezTerm.app/Contents/MacOS/wezterm";

const Pane = z.object({
  pane_id: z.number(),
  window_id: z.optional(z.number()),
  tty_name: textField,
  title: textField,
  window_title: textField,
  workspace: textField,
});
const Client = z.object({ focused_pane_id: z.nullish(z.number()), workspace: textField });

export const wezterm: Terminal = {
  name: "WezTerm",
  process: /^wezterm-(gui|mux-ser)/,
  app: /^(com\.github\.wez|org\.wezfurlong)\.wezterm$/,
  claims: (env) => env.TERM_PROGRAM === "WezTerm",
  remedy:
    "Put `wezterm`, version 20230326 or later, on the PATH that Beckon starts with. " +
    "On macOS, keep agents in tabs of one window.",
  async find({ env, tty }, probe) {
    const { WEZTERM_UNIX_SOCKET, WEZTERM_PANE } = env;
    const program = findProgram("wezterm") ?? IN_APP_BUNDLE;
    const cli = (...words: string[]) =>
      run([program, "cli", "--no-auto-start", ...words], { env: { WEZTERM_UNIX_SOCKET } });
    const list = <T>(command: string, schema: z.ZodMiniType<T>) =>
      probe.once(`wezterm ${command} ${WEZTERM_UNIX_SOCKET}`, async () =>
        itemsOf(schema, (await cli(command, "--format", "json")).stdout),
      );
    const panes = await list("list", Pane);
    const pane = panes.find(({ tty_name, pane_id }) =>
      tty && tty_name ? tty_name === tty : `${pane_id}` === WEZTERM_PANE,
    );
    if (!pane) return null;
    const clients = await list("list-clients", Client);
    const focusedInAll = clients.every((client) => client.focused_pane_id === pane.pane_id);
    // activate-pane raises no window, and some desktops can raise only the whole application.
    const hasOtherWindow = panes.some(({ window_id }) => window_id !== pane.window_id);
    const mayStayBehind = probe.desktop?.appsOnly && hasOtherWindow;
    // No command switches the workspace.
    const { workspace } = pane;
    const isHidden =
      clients.length > 0 && clients.every((one) => one.workspace && one.workspace !== workspace);
    const cause = `It is in WezTerm's workspace ${workspace}, which no window shows`;
    return {
      title: pane.title,
      focused: clients.length > 0 ? focusedInAll && !isHidden : null,
      hidden: isHidden ? new Failure(cause, "Switch to that workspace.") : undefined,
      windowTitle: pane.window_title,
      async text() {
        const { ok, stdout } = await cli("get-text", "--pane-id", `${pane.pane_id}`);
        return ok ? paneTextOf(stdout) : null;
      },
      select: async () =>
        (await cli("activate-pane", "--pane-id", `${pane.pane_id}`)).ok && !mayStayBehind,
    };
  },
};
