// From herdr's documentation of its socket. It was never run here.
import { connect } from "node:net";
import * as z from "zod/mini";
import { parseJson } from "../../system/encoding.ts";
import { lineage, type ProcessInfo } from "../../system/processes.ts";
import { onTerminals } from "../../watch/process-search.ts";
import type { Multiplexer } from "../layers.ts";
import { paneTextOf } from "../pane-text.ts";
import type { Probe } from "../probe.ts";
import { programOf, textField } from "../programs.ts";

const PROCESS = /^\.?herdr(-wrapped)?$/;
/** `beckon run` sets the same variables, with an id of another form. */
const PANE_ID = /^\w+:\w+$/;
const REPLY_MS = 2000;

const PaneReply = z.object({
  pane: z.object({ pane_id: z.string(), focused: z.boolean(), terminal_title: textField }),
});
const TextReply = z.object({ read: z.object({ text: z.string() }) });

export const herdr: Multiplexer = {
  name: "herdr",
  process: PROCESS,
  claims: (env) => Boolean(env.HERDR_SOCKET_PATH) && PANE_ID.test(env.HERDR_PANE_ID ?? ""),
  async find({ env, owner }, probe) {
    const { HERDR_SOCKET_PATH: socket, HERDR_PANE_ID: id = "" } = env;
    if (!socket || !PANE_ID.test(id)) return null;
    const paneFrom = async (method: string, params = {}) =>
      PaneReply.safeParse(await request(socket, method, params)).data?.pane;
    const focusOn = async (pane_id: string) => {
      await request(socket, "pane.focus", { pane_id });
      return (await paneFrom("pane.get", { pane_id }))?.focused === true;
    };
    const pane = await paneFrom("pane.get", { pane_id: id });
    if (!pane) return null;
    const session = socket.match(/\/sessions\/([^/]+)\/herdr\.sock$/)?.[1];
    const clients = () => probe.once(`herdr ${socket}`, () => clientsOf(session, owner, probe));
    const attach = [programOf(owner, "herdr"), ...(session ? ["--session", session] : [])];
    const where = session ? `herdr session ${session}` : "herdr";
    return {
      where: `${where}, pane ${pane.pane_id}`,
      attach,
      title: async () => pane.terminal_title || null,
      async text() {
        const reply = await request(socket, "pane.read", { pane_id: id, source: "visible" });
        const text = TextReply.safeParse(reply).data?.read.text;
        return text === undefined ? null : paneTextOf(text);
      },
      viewers: async () => (pane.focused ? clients() : []),
      async select() {
        const left = pane.focused ? undefined : await paneFrom("pane.current");
        const selected = await focusOn(id);
        const [client = null] = clients();
        if (client === null) return { client, selected, attach };
        if (!selected) return { client, selected, remedy: "Update herdr, to 0.8 or later." };
        return { client, selected, undo: left && { where, run: () => focusOn(left.pane_id) } };
      },
    };
  },
};

/** A `herdr` inside one of the server's panes is a command, and no client. */
function clientsOf(
  session: string | undefined,
  server: ProcessInfo | undefined,
  { table }: Probe,
): number[] {
  return onTerminals(table)
    .filter(({ name, pid }) => PROCESS.test(name) && sessionOf(table.argv(pid)) === session)
    .filter(({ pid }) => !lineage(table, pid).some((info) => info.pid === server?.pid))
    .map(({ pid }) => pid);
}

/** Undefined for the default session, and null for a client of another machine's. */
function sessionOf(argv: readonly string[]): string | undefined | null {
  const words = argv.join(" ");
  if (/ --remote\b/.test(words)) return null;
  const named = words.match(/ (?:--session[ =]|session attach )(\S+)/)?.[1];
  return named === "default" ? undefined : named;
}

/** The result, or undefined if the server gives an error or no answer. */
function request(path: string, method: string, params: object): Promise<unknown> {
  return new Promise((resolve) => {
    let received = "";
    const socket = connect({ path }).setEncoding("utf8");
    socket.setTimeout(REPLY_MS, () => socket.destroy());
    socket.on("data", (chunk) => {
      received += chunk;
      if (received.includes("\n")) socket.destroy();
    });
    socket.on("error", () => {});
    socket.on("close", () => resolve((parseJson(received) as { result?: unknown })?.result));
    socket.write(`${JSON.stringify({ id: "beckon", method, params })}\n`);
  });
}
