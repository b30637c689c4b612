import { dirname } from "node:path";
import { type RunResult, run } from "../../system/run.ts";
import type { Multiplexer } from "../layers.ts";
import { attachRemedy, programOf, records, text } from "../programs.ts";
import type { Survey } from "../survey.ts";

type Act = (...action: string[]) => Promise<RunResult>;

const PROCESS = /^\.?zellij(-wrapped)?$/;
const MOST_PANES = 30;
const NOT_SHOWN = "Zellij did not show the pane. From version 0.44.1 it reaches floating ones too.";
const NO_CLIENT = "Beckon cannot tell which terminal shows that session. Attach to it by its name.";
const SHARED = "Several terminals share that session, and zellij switches only one.";

export const zellij: Multiplexer = {
  name: "zellij",
  process: PROCESS,
  claims: (env) => Boolean(env.ZELLIJ_SESSION_NAME && env.ZELLIJ_PANE_ID),
  async find({ env, host, tty }, survey) {
    const session = env.ZELLIJ_SESSION_NAME;
    const number = env.ZELLIJ_PANE_ID?.match(/^(?:terminal_)?(\d+)$/)?.[1];
    if (!session || !number || (tty && !host)) return null;
    const id = `terminal_${number}`;
    // The server runs as "zellij --server FOLDER/VERSION/SESSION", and a login item may have another idea of FOLDER.
    const socket =
      host &&
      survey.table.argv(host.pid).find((_, index, words) => words[index - 1] === "--server");
    const options = { env: socket ? { ZELLIJ_SOCKET_DIR: dirname(dirname(socket)) } : {} };
    const act: Act = (...action) =>
      run([programOf(host, "zellij"), `--session=${session}`, "action", ...action], options);
    const clients = () =>
      survey.once(`zellij clients ${session}`, () => clientsOf(session, socket, survey));
    return {
      where: `zellij session ${session}, pane ${number}`,

      async title() {
        const panes = records((await act("list-panes", "--json")).stdout);
        return (
          text(panes.find((pane) => !pane.is_plugin && text(pane.id) === number)?.title) || null
        );
      },
      async viewers() {
        // Zellij does not say which client is which process, so all of them must be at the pane.
        const focused = await survey.once(`zellij ${session}`, () => focusedPanes(act));
        return focused.length > 0 && focused.every((pane) => pane === id) ? clients() : [];
      },
      async select() {
        const before = await focusedPanes(act);
        if (before.length === 0)
          return {
            client: null,
            selected: false,
            remedy: attachRemedy("zellij", "attach", "--", session),
          };
        const shown = before.includes(id) || (await goTo(id, before[0], act));
        const [client = null, second] = await clients();
        const remedy = !shown
          ? NOT_SHOWN
          : client === null
            ? NO_CLIENT
            : second
              ? SHARED
              : undefined;
        return { client, selected: !remedy, remedy };
      },
    };
  },
};

/** For each attached client, the pane that has its keyboard. */
async function focusedPanes(act: Act): Promise<string[]> {
  return [...(await act("list-clients")).stdout.matchAll(/^\d+\s+((?:terminal|plugin)_\d+)/gm)].map(
    (match) => match[1] ?? "",
  );
}

async function goTo(id: string, start: string | undefined, act: Act): Promise<boolean> {
  await act("focus-pane-id", id);
  if ((await focusedPanes(act)).includes(id)) return true;
  // Before 0.44.1 a pane is reached only by stepping. A full round leaves each tab, and in the end the session, as it was.
  const tabs = (await act("query-tab-names")).stdout.trimEnd().split("\n").length;
  let focused = start;
  for (let tab = 0; tab < tabs; tab++) {
    const first = focused;
    for (let step = 0; step < MOST_PANES && focused !== id; step++) {
      focused = await after("focus-next-pane", act);
      if (focused === first) break;
    }
    if (focused !== id) focused = await after("go-to-next-tab", act);
    if (focused === id) return true;
  }
  return false;
}

async function after(action: string, act: Act): Promise<string | undefined> {
  await act(action);
  return (await focusedPanes(act))[0];
}

/** The clients of a session: those at the other end of its socket, else those that name it, else the only one. */
async function clientsOf(
  session: string,
  socket: string | undefined,
  { table }: Survey,
): Promise<number[]> {
  const zellijs = table.all().filter(({ name, tty }) => tty && PROCESS.test(name));
  const clients = zellijs
    .map(({ pid }) => pid)
    .filter((pid) => !table.argv(pid).includes("action"));
  if (clients.length < 2) return clients;
  const lines =
    socket && process.platform === "linux" ? (await run(["ss", "-xpH"])).stdout.split("\n") : [];
  const peers = lines.flatMap(
    (line) => line.split(` ${socket} `)[1]?.match(/\* +(\d+)/)?.[1] ?? [],
  );
  const ends = lines.filter((line) => peers.includes(line.match(/\* +(\d+) +\* /)?.[1] ?? ""));
  if (ends.length > 0)
    return clients.filter((pid) => ends.some((line) => line.includes(`pid=${pid},`)));
  return clients.filter((pid) => table.argv(pid).includes(session));
}
