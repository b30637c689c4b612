import { connect } from "node:net";
import { parseJson } from "../../system/encoding.ts";
import type { Terminal } from "../layers.ts";
import { records, text } from "../programs.ts";

const OPEN = "\x1bP@kitty-cmd";
const CLOSE = "\x1b\\";

export const kitty: Terminal = {
  name: "kitty",
  process: /^\.?kitty(-wrapped)?$/,
  claims: (env) => Boolean(env.KITTY_WINDOW_ID),
  remedy:
    "Add `allow_remote_control socket-only` and `listen_on unix:/tmp/kitty` to kitty.conf, then restart kitty.",
  async find({ env, line }, survey) {
    const socket = env.KITTY_LISTEN_ON?.match(/^unix:(.+)/)?.[1]?.replace(/^@/, "\0");
    if (!socket) return null;
    const windows = records(
      (await survey.once(`kitty ${socket}`, () => ask(socket, "ls", {})))?.data,
    );
    // To kitty a "window" is a pane, and the desktop's window is an "OS window".
    const panes = windows.flatMap((window) =>
      records(window.tabs).flatMap((tab) =>
        records(tab.windows).map((pane) => ({ window, tab, pane })),
      ),
    );
    const found = panes.find(({ pane }) =>
      line.length > 0
        ? line.some(({ pid }) => pid === pane.pid)
        : text(pane.id) === env.KITTY_WINDOW_ID,
    );
    if (!found) return null;
    const { window, tab, pane } = found;
    return {
      title: text(pane.title),
      focused: Boolean(window.is_focused && tab.is_focused && pane.is_focused),
      windowId: text(window.platform_window_id) || undefined,
      windowTitle: text(pane.title),
      select: async () =>
        (await ask(socket, "focus-window", { match: `id:${Number(pane.id)}` }))?.ok === true,
    };
  },
};

/** Speaks kitty's remote control protocol itself: `kitty @` starts a Python for each question, and is seldom on a login item's PATH. */
function ask(
  path: string,
  cmd: string,
  payload: object,
): Promise<Record<string, unknown> | undefined> {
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
      resolve(records([parseJson(reply.slice(OPEN.length, -CLOSE.length))])[0]);
    });
  });
}
