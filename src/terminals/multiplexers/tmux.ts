import { lineage } from "../../system/processes.ts";
import type { Multiplexer, Selection } from "../layers.ts";
import { attachRemedy, REMOTE_LOGIN } from "../programs.ts";
import type { Survey } from "../survey.ts";
import {
  panesOf,
  readState,
  serverOf,
  type TmuxClient,
  type TmuxPane,
  type TmuxServer,
  tmuxRun,
} from "./tmux-server.ts";

export const tmux: Multiplexer = {
  name: "tmux",
  process: /^tmux(: server)?$/,
  claims: (env) => Boolean(env.TMUX && env.TMUX_PANE),
  async find(seat, survey) {
    const server = serverOf(seat, survey);
    const state = await survey.once(`tmux ${server.socket}`, () => readState(server));
    const links = panesOf(seat, state);
    if (!links[0]) return null;
    const pane =
      links.find((link) => state.clients.some((client) => client.session === link.session)) ??
      links[0];
    return {
      where: `tmux session ${pane.sessionName}, window ${pane.windowIndex}, pane ${pane.index}`,

      title: async () => pane.title,
      viewers: async () =>
        state.clients.filter((client) => client.pane === pane.id).map((client) => client.pid),
      select() {
        const client = clientFor(links, state.clients, survey);
        return select(
          server,
          links.find((link) => link.session === client?.session) ?? pane,
          client,
        );
      },
    };
  },
};

async function select(
  server: TmuxServer,
  pane: TmuxPane,
  client: TmuxClient | undefined,
): Promise<Selection> {
  const done = await tmuxRun(server, [
    ["select-window", "-t", `${pane.session}:${pane.window}`],
    ["select-pane", "-t", pane.id],
    ...(client && client.session !== pane.session
      ? [["switch-client", "-c", client.tty, "-t", pane.session]]
      : []),
  ]);
  const attach = attachRemedy(
    "tmux",
    ...(server.socket ? ["-S", server.socket] : []),
    "attach",
    "-t",
    pane.id,
  );
  return {
    client: client?.pid ?? null,
    selected: done !== null,
    typing: client?.typing,
    remedy:
      done === null ? "tmux did not select the pane. Try again." : client ? undefined : attach,
  };
}

/** The user is at the client used last. At this machine, another that already shows the session is better than switching that one. */
function clientFor(
  links: readonly TmuxPane[],
  clients: readonly TmuxClient[],
  { table }: Survey,
): TmuxClient | undefined {
  const remote = (client: TmuxClient) =>
    lineage(table, client.pid).some(({ name }) => REMOTE_LOGIN.test(name));
  const recent = clients.toSorted((one, other) => other.activity - one.activity);
  if (!recent[0] || recent.length === 1 || remote(recent[0])) return recent[0];
  return (
    recent.find(
      (client) => links.some((link) => link.session === client.session) && !remote(client),
    ) ?? recent[0]
  );
}
