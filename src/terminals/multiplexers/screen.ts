import { readlinkSync } from "node:fs";
import { listFolder } from "../../system/files.ts";
import { run } from "../../system/run.ts";
import type { Multiplexer } from "../layers.ts";
import { attachRemedy, programOf } from "../programs.ts";
import type { Survey } from "../survey.ts";

const PROCESS = /^screen(-[\d.]+)?$/i;
const SHARED = "Several terminals share that session, and screen switches only one.";
let queue: Promise<unknown> = Promise.resolve();

export const screen: Multiplexer = {
  name: "screen",
  process: PROCESS,
  claims: (env) => Boolean(env.STY && env.WINDOW),
  async find({ env, host, tty }, survey) {
    // The pid finds the session after a change of its name too.
    const server = host?.pid ?? Number.parseInt(env.STY ?? "", 10);
    const window = env.WINDOW ?? "";
    if (
      !/^\d+$/.test(window) ||
      !PROCESS.test(survey.table.get(server)?.name ?? "") ||
      (tty && !host)
    )
      return null;
    const send = (...words: string[]) => {
      // Two queries at once clash on the socket that screen makes for the reply.
      const sent = queue.then(() =>
        run([programOf(host, "screen"), "-S", `${server}`, ...words], {
          env: { SCREENDIR: env.SCREENDIR, STY: undefined },
        }),
      );
      queue = sent;
      return sent;
    };
    // "@" keeps the answer off the user's screen.
    const shown = async () => Number.parseInt((await send("-Q", "@number")).stdout, 10);
    return {
      where: `screen session ${env.STY ?? server}, window ${window}`,

      async title() {
        const { ok, stdout } = await send("-p", window, "-Q", "@echo", "-p", "%h");
        return (ok && stdout) || null;
      },
      async viewers() {
        const clients = survey.once(`screen clients ${server}`, () => clientsOf(server, survey));
        // Several displays can show different windows, and screen answers for only one of them.
        return clients.length === 1 &&
          (await survey.once(`screen window ${server}`, shown)) === Number(window)
          ? clients
          : [];
      },
      async select() {
        const [client = null, second] = clientsOf(server, survey);
        if (client === null)
          return {
            client,
            selected: false,
            remedy: attachRemedy("screen", "-r", `${server}`, "-p", window),
          };
        if ((await shown()) !== Number(window)) await send("-X", "select", window);
        if ((await shown()) !== Number(window))
          return {
            client,
            selected: false,
            remedy: `screen did not show window ${window}. Select it there.`,
          };
        return { client, selected: !second, remedy: second ? SHARED : undefined };
      },
    };
  },
};

/** The server holds the device of each attached client open. Where that cannot be read, its parent is the client that started it. */
function clientsOf(server: number, { table }: Survey): number[] {
  const clients = table.all().filter(({ name, tty }) => tty && PROCESS.test(name));
  const held = listFolder(`/proc/${server}/fd`).map((fd) => target(`/proc/${server}/fd/${fd}`));
  if (held.length > 0)
    return clients.filter(({ tty }) => tty && held.includes(tty)).map(({ pid }) => pid);
  const starter = clients.find(({ pid }) => pid === table.get(server)?.parent);
  const servers = table.all().filter(({ name, tty }) => !tty && PROCESS.test(name));
  return (starter ? [starter] : servers.length === 1 ? clients : []).map(({ pid }) => pid);
}

function target(link: string): string {
  try {
    return readlinkSync(link);
  } catch {
    return "";
  }
}
