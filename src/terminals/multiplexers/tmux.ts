import { lineage } from "../../system/processes.ts";
import type { Multiplexer } from "../layers.ts";
import type { Probe } from "../probe.ts";
import { REMOTE_LOGIN } from "../programs.ts";
import {
  panesOf,
  serverOf,
  stateOf,
  type TmuxClient,
  type TmuxPane,
  type TmuxServer,
  tmuxRun,
} from "./tmux-server.ts";

export const tmux: Multiplexer = {
  name: "tmux",
  process: /^tmux(: server)?$/,
  claims: (env) => Boolean(env.TMUX && env.TMUX_PANE),
  async find(clues, probe) {
    const server = serverOf(clues, probe);
    const state = await stateOf(server, probe);
    const { clients } = state;
    const links = panesOf(clues, state);
    const pane = links.find((link) => clients.some((client) => shows(client, link))) ?? links[0];
    if (!pane) return null;
    const socket = server.socket ? ["-S", server.socket] : [];
    const attach = [server.program, ...socket, "attach", "-t", pane.id];
    return {
      where: whereOf(pane),
      attach,
      title: async () => pane.title,
      viewers: async () =>
        clients.filter((client) => client.pane === pane.id).map(({ pid }) => pid),
      async select() {
        const client = clientFor(links, clients, probe);
        const target = (client && links.find((link) => shows(client, link))) ?? pane;
        const session = client?.session ?? target.session;
        const before = state.panes.find((one) => one.active && one.session === session);
        const undo =
          before && before.id !== target.id
            ? {
                where: whereOf(before),
                run: () => select(server, before, client && { ...client, session: target.session }),
              }
            : undefined;
        if (!(await select(server, target, client))) {
          const remedy = "tmux did not select the pane. Try again.";
          return { client: client?.pid ?? null, selected: false, remedy };
        }
        if (client) return { client: client.pid, selected: true, typing: client.typing, undo };
        return { client: null, selected: true, attach, undo };
      },
    };
  },
};

function whereOf({ sessionName, windowIndex, index }: TmuxPane): string {
  return `tmux session ${sessionName}, window ${windowIndex}, pane ${index}`;
}

async function select(
  server: TmuxServer,
  pane: TmuxPane,
  client: TmuxClient | undefined,
): Promise<boolean> {
  const commands = [
    ["select-window", "-t", `${pane.session}:${pane.window}`],
    ["select-pane", "-t", pane.id],
  ];
  if (client && !shows(client, pane))
    commands.push(["switch-client", "-c", client.tty, "-t", pane.session]);
  return (await tmuxRun(server, commands)) !== null;
}

/**
 * The user is at the client that was used last. If that is on this machine, another that already
 * shows the session is better than switching it.
 */
function clientFor(
  links: readonly TmuxPane[],
  clients: readonly TmuxClient[],
  { table }: Probe,
): TmuxClient | undefined {
  const isRemote = (client: TmuxClient) =>
    lineage(table, client.pid).some(({ name }) => REMOTE_LOGIN.test(name));
  const byRecency = clients.toSorted((one, other) => other.activity - one.activity);
  const [usedLast] = byRecency;
  if (!usedLast || clients.length === 1 || isRemote(usedLast)) return usedLast;
  const showsSession = (client: TmuxClient) => links.some((link) => shows(client, link));
  return byRecency.find((client) => showsSession(client) && !isRemote(client)) ?? usedLast;
}

/** Whether the client is attached to the pane's session. */
function shows(client: TmuxClient, pane: TmuxPane): boolean {
  return client.session === pane.session;
}
