import { listFolder } from "../../system/files.ts";
import { newQueue } from "../../system/queue.ts";
import { run } from "../../system/run.ts";
import { onTerminals } from "../../watch/process-search.ts";
import type { Multiplexer } from "../layers.ts";
import { throughFile } from "../pane-text.ts";
import type { Probe } from "../probe.ts";
import { linkTarget, programOf } from "../programs.ts";

const PROCESS = /^screen(-[\d.]+)?$/i;
const SHARED = "Several terminals share that session, and screen switches only one.";
/** Two queries at once clash on the socket that screen makes for the reply. */
const queue = newQueue();

export const screen: Multiplexer = {
  name: "screen",
  process: PROCESS,
  claims: (env) => Boolean(env.STY && env.WINDOW),
  async find({ env, owner, tty }, probe) {
    // The pid finds the session after a change of its name too.
    const server = owner?.pid ?? Number.parseInt(env.STY ?? "", 10);
    const window = env.WINDOW ?? "";
    const serverRuns = PROCESS.test(probe.table.get(server)?.name ?? "");
    const windowHasClosed = tty && !owner;
    if (!/^\d+$/.test(window) || !serverRuns || windowHasClosed) return null;
    const program = programOf(owner, "screen");
    const options = { env: { SCREENDIR: env.SCREENDIR, STY: undefined } };
    const send = (...words: string[]) =>
      queue(() => run([program, "-S", `${server}`, ...words], options));
    // "@" keeps the answer off the user's screen.
    const shownWindow = async () => Number.parseInt((await send("-Q", "@number")).stdout, 10);
    const isShown = async () => (await shownWindow()) === Number(window);
    // Apple's screen, 4.00.03, has no -Q.
    const lacksQueries = async () => {
      const { stdout, stderr } = await send("-Q", "@number");
      return /unknown option/i.test(stdout + stderr);
    };
    const whereOf = (number: number) => `screen session ${env.STY ?? server}, window ${number}`;
    const folder = env.SCREENDIR ? ["env", `SCREENDIR=${env.SCREENDIR}`] : [];
    const attachBy = (flag: string) => [...folder, program, flag, `${server}`, "-p", window];
    return {
      where: whereOf(Number(window)),
      attach: attachBy("-x"),
      async title() {
        const { ok, stdout } = await send("-p", window, "-Q", "@echo", "-p", "%h");
        return (ok && stdout) || null;
      },
      // A command is only sent. The answer to the query after it shows that it was carried out.
      text: () =>
        throughFile((path) => send("-p", window, "-X", "@hardcopy", path).then(shownWindow)),
      async viewers() {
        const clients = probe.once(`screen clients ${server}`, () => clientsOf(server, probe));
        // Several displays can show different windows, and screen answers for only one of them.
        if (clients.length !== 1) return [];
        const shown = await probe.once(`screen window ${server}`, shownWindow);
        return shown === Number(window) ? clients : [];
      },
      async select() {
        const [client = null, second] = clientsOf(server, probe);
        if (client === null) return { client, selected: false, attach: attachBy("-r") };
        const before = await shownWindow();
        const accepted = before === Number(window) || (await send("-X", "select", window)).ok;
        const switched = (await isShown()) || (accepted && (await lacksQueries()));
        if (!switched) {
          const remedy = `screen did not show window ${window}. Select it there.`;
          return { client, selected: false, remedy };
        }
        if (second) return { client, selected: false, remedy: SHARED };
        const hasMoved = before !== Number(window) && !Number.isNaN(before);
        const goBack = async () => (await send("-X", "select", `${before}`)).ok;
        const undo = hasMoved ? { where: whereOf(before), run: goBack } : undefined;
        return { client, selected: true, undo };
      },
    };
  },
};

/**
 * The server holds the device of each attached client open. Where that cannot be read, its parent
 * is the client that started it, and the only server has all the clients.
 */
function clientsOf(server: number, { table }: Probe): number[] {
  const clients = onTerminals(table).filter(({ name }) => PROCESS.test(name));
  const held = listFolder(`/proc/${server}/fd`).map((fd) => linkTarget(`/proc/${server}/fd/${fd}`));
  if (held.length > 0)
    return clients.filter(({ tty }) => tty && held.includes(tty)).map(({ pid }) => pid);
  const starter = clients.find(({ pid }) => pid === table.get(server)?.parent);
  if (starter) return [starter.pid];
  const servers = table.all().filter(({ name, tty }) => !tty && PROCESS.test(name));
  return servers.length === 1 ? clients.map(({ pid }) => pid) : [];
}
