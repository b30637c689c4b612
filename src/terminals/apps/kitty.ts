import { connect } from "node:net";
import * as z from "zod/mini";
import { parseJson } from "../../system/encoding.ts";
import type { Terminal } from "../layers.ts";
import { paneTextOf } from "../pane-text.ts";
import { itemsOf, textField } from "../programs.ts";

const OPEN = "\x1bP@kitty-cmd";
const CLOSE = "\x1b\\";

const Reply = z.object({ ok: z.boolean(), data: z.optional(z.string()) });
// To kitty a "window" is a pane, and the desktop's window is an "OS window".
const Pane = z.object({
  id: z.number(),
  pid: z.nullish(z.number()),
  title: textField,
  is_focused: z.boolean(),
});
const OsWindow = z.object({
  platform_window_id: z.nullish(z.number()),
  is_focused: z.boolean(),
  tabs: z.array(z.object({ is_focused: z.boolean(), windows: z.array(Pane) })),
});

export const kitty: Terminal = {
  name: "kitty",
  process: /^\.?kitty(-wrapped)?$/,
  claims: (env) => Boolean(env.KITTY_WINDOW_ID),
  remedy:
    "Add `allow_remote_control socket-only` and `listen_on unix:/tmp/kitty` to kitty.conf, then restart kitty.",
  async find({ env, processes }, probe) {
    const socket = env.KITTY_LISTEN_ON?.match(/^unix:(.+)/)?.[1]?.replace(/^@/, "\0");
    if (!socket) return null;
    const listed = await probe.once(`kitty ${socket}`, () => ask(socket, "ls", {}));
    const panes = itemsOf(OsWindow, listed?.data).flatMap((window) =>
      window.tabs.flatMap((tab) => tab.windows.map((pane) => ({ window, tab, pane }))),
    );
    const found = panes.find(({ pane }) =>
      processes.length > 0
        ? processes.some(({ pid }) => pid === pane.pid)
        : `${pane.id}` === env.KITTY_WINDOW_ID,
    );
    if (!found) return null;
    const { window, tab, pane } = found;
    const match = `id:${pane.id}`;
    return {
      title: pane.title,
      focused: window.is_focused && tab.is_focused && pane.is_focused,
      windowId: window.platform_window_id?.toString(),
      windowTitle: pane.title,
      async text() {
        const dump = (await ask(socket, "get-text", { match, extent: "screen" }))?.data;
        return dump === undefined ? null : paneTextOf(dump);
      },
      select: async () => (await ask(socket, "focus-window", { match }))?.ok === true,
    };
  },
};

/**
 * Speaks kitty's remote control protocol directly: `kitty @` starts a Python for each question, and
 * is seldom on a login item's PATH.
 */
function ask(
  path: string,
  cmd: string,
  payload: object,
): Promise<z.infer<typeof Reply> | undefined> {
  return new Promise((resolve) => {
    let reply = "";
    const socket = connect({ path }, () =>
      socket.write(OPEN + JSON.stringify({ cmd, version: [0, 14, 2], payload }) + CLOSE),
    );
    const timer = setTimeout(() => socket.destroy(), 2000);
    socket.setEncoding("utf8");
    socket.on("data", (chunk) => {
      reply += chunk;
      if (reply.endsWith(CLOSE)) socket.destroy();
    });
    socket.on("error", () => socket.destroy());
    socket.on("close", () => {
      clearTimeout(timer);
      resolve(Reply.safeParse(parseJson(reply.slice(OPEN.length, -CLOSE.length))).data);
    });
  });
}
