import { dirname } from "node:path";
import * as z from "zod/mini";
import { type RunResult, run } from "../../system/run.ts";
import { onTerminals } from "../../watch/process-search.ts";
import type { Multiplexer } from "../layers.ts";
import { paneTextOf, throughFile } from "../pane-text.ts";
import type { Probe } from "../probe.ts";
import { itemsOf, programOf, textField } from "../programs.ts";

type Act = (...action: string[]) => Promise<RunResult>;

const PROCESS = /^\.?zellij(-wrapped)?$/;
const MAX_PANES = 30;
const NOT_SHOWN = "Zellij did not show the pane. From version 0.44.1 it reaches floating ones too.";
const NO_CLIENT = "Beckon cannot tell which terminal shows that session. Attach to it by its name.";
const SHARED = "Several terminals share that session, and zellij switches only one.";

const ListedPane = z.object({ id: z.number(), is_plugin: z.boolean(), title: textField });

export const zellij: Multiplexer = {
  name: "zellij",
  process: PROCESS,
  claims: (env) => Boolean(env.ZELLIJ_SESSION_NAME && env.ZELLIJ_PANE_ID),
  async find({ env, owner, tty }, probe) {
    const session = env.ZELLIJ_SESSION_NAME;
    const number = env.ZELLIJ_PANE_ID?.match(/^(?:terminal_)?(\d+)$/)?.[1];
    const paneHasClosed = tty && !owner;
    if (!session || !number || paneHasClosed) return null;
    const id = `terminal_${number}`;
    // The server runs as "zellij --server FOLDER/VERSION/SESSION". A login item's default for
    // FOLDER may differ.
    const serverArguments = owner ? probe.table.argv(owner.pid) : [];
    const socket = serverArguments.find((_, index, words) => words[index - 1] === "--server");
    const socketFolder = socket && dirname(dirname(socket));
    const options = { env: socketFolder ? { ZELLIJ_SOCKET_DIR: socketFolder } : {} };
    const program = programOf(owner, "zellij");
    const act: Act = (...action) =>
      run([program, `--session=${session}`, "action", ...action], options);
    const clients = () =>
      probe.once(`zellij clients ${session}`, () => clientsOf(session, socket, probe));
    const folder = socketFolder ? ["env", `ZELLIJ_SOCKET_DIR=${socketFolder}`] : [];
    const attach = [...folder, program, "attach", "--", session];
    return {
      where: `zellij session ${session}, pane ${number}`,
      attach,
      async title() {
        const panes = itemsOf(ListedPane, (await act("list-panes", "--json")).stdout);
        return panes.find((pane) => !pane.is_plugin && pane.id === Number(number))?.title || null;
      },
      async text() {
        const { ok, stdout } = await act("dump-screen", "--pane-id", id);
        if (ok) return paneTextOf(stdout);
        // Before 0.44 only the focused pane can be read, and only into a file.
        const isFocused = async () => (await focusedPanes(act)).join() === id;
        const text = (await isFocused())
          ? await throughFile((path) => act("dump-screen", path))
          : null;
        return text && (await isFocused()) ? text : null;
      },
      async viewers() {
        // Zellij does not say which client is which process, so all of them must be at the pane.
        const focused = await probe.once(`zellij ${session}`, () => focusedPanes(act));
        return focused.length > 0 && focused.every((pane) => pane === id) ? clients() : [];
      },
      async select() {
        const before = await focusedPanes(act);
        if (before.length === 0) return { client: null, selected: false, attach };
        const shown = before.includes(id) || (await goTo(id, before[0], act));
        const [client = null, second] = await clients();
        if (!shown) return { client, selected: false, remedy: NOT_SHOWN };
        if (client === null) return { client, selected: false, remedy: NO_CLIENT };
        if (second) return { client, selected: false, remedy: SHARED };
        const [left = id] = before;
        const goBack = async () => goTo(left, (await focusedPanes(act))[0], act);
        const undo = left === id ? undefined : { where: `zellij session ${session}`, run: goBack };
        return { client, selected: true, undo };
      },
    };
  },
};

/** For each attached client, the pane that has its keyboard. */
async function focusedPanes(act: Act): Promise<string[]> {
  const { stdout } = await act("list-clients");
  return [...stdout.matchAll(/^\d+\s+((?:terminal|plugin)_\d+)/gm)].map(([, pane = ""]) => pane);
}

async function goTo(id: string, start: string | undefined, act: Act): Promise<boolean> {
  await act("focus-pane-id", id);
  if ((await focusedPanes(act)).includes(id)) return true;
  // Before 0.44.1 a pane is reached only by stepping. A full round leaves each tab, and in the
  // end the session, as it was.
  const tabs = (await act("query-tab-names")).stdout.trimEnd().split("\n").length;
  let focused = start;
  for (let tab = 0; tab < tabs; tab++) {
    const first = focused;
    for (let step = 0; step < MAX_PANES && focused !== id; step++) {
      focused = await focusedAfter("focus-next-pane", act);
      if (focused === first) break;
    }
    if (focused !== id) focused = await focusedAfter("go-to-next-tab", act);
    if (focused === id) return true;
  }
  return false;
}

async function focusedAfter(action: string, act: Act): Promise<string | undefined> {
  await act(action);
  return (await focusedPanes(act))[0];
}

/** The only client; else those connected to the session's socket; else those that name it. */
async function clientsOf(
  session: string,
  socket: string | undefined,
  { table }: Probe,
): Promise<number[]> {
  const zellijs = onTerminals(table).filter(({ name }) => PROCESS.test(name));
  const clients = zellijs
    .map(({ pid }) => pid)
    .filter((pid) => !table.argv(pid).includes("action"));
  if (clients.length < 2) return clients;
  const connected = socket ? await pidsConnectedTo(socket) : [];
  const isItsClient = (pid: number) =>
    connected.length > 0 ? connected.includes(pid) : table.argv(pid).includes(session);
  return clients.filter(isItsClient);
}

/** Empty where there is no `ss`, whose lines end in "PATH INODE * PEER_INODE users:(pid=N)". */
async function pidsConnectedTo(socket: string): Promise<number[]> {
  const lines = (await run(["ss", "-xpH"])).stdout.split("\n");
  const peerInodes = lines.flatMap(
    (line) => line.split(` ${socket} `)[1]?.match(/\* +(\d+)/)?.[1] ?? [],
  );
  return lines
    .filter((line) => peerInodes.includes(line.match(/\* +(\d+) +\* /)?.[1] ?? ""))
    .flatMap((line) => [...line.matchAll(/pid=(\d+),/g)].map(([, pid]) => Number(pid)));
}
