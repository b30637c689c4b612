import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { call, connect } from "../../system/bus.ts";
import { Failure } from "../../system/errors.ts";
import { writePrivate } from "../../system/files.ts";
import { newQueue } from "../../system/queue.ts";
import type { Desktop, Window } from "../layers.ts";
import { records, text } from "../programs.ts";

const SCRIPTING = { name: "org.kde.KWin", path: "/Scripting", interface: "org.kde.kwin.Scripting" };
const REPLY = "dev.beckon.Reply";
const ANSWER_LIMIT_MS = 2000;
// Plasma 5 says "client" wherever Plasma 6 says "window".
const PRELUDE = `
const listed = workspace.windowList ? workspace.windowList() : workspace.clientList();
const all = Array.from(listed).filter((w) => w.normalWindow);
const active = workspace.windowList ? "activeWindow" : "activeClient";`;
const LIST = `all.map((w) => ({
  id: String(w.internalId), pid: w.pid, title: w.caption, front: w.active,
  app: String(w.resourceClass),
}))`;

/** KWin numbers a script by how many are loaded, so two of ours at once could get one number. */
const enqueue = newQueue();

export const kde: Desktop = {
  name: "KDE on Wayland",
  detect: (env) => Boolean(env.WAYLAND_DISPLAY) && /kde/i.test(env.XDG_CURRENT_DESKTOP ?? ""),
  windows: async () => records(await enqueue(() => evaluate(LIST))).map(windowOf),
  raise({ id }) {
    const matching = `all.filter((w) => String(w.internalId) === ${JSON.stringify(id)})`;
    return enqueue(() => evaluate(`${matching}.map((w) => !!(workspace[active] = w))`));
  },
};

function windowOf({ id, pid, title, front, app }: Record<string, unknown>): Window {
  return {
    id: text(id),
    pid: Number(pid),
    title: text(title),
    front: front === true,
    app: text(app),
  };
}

/** KWin shows its windows only to its own scripts, and those answer by a call over the bus. */
async function evaluate(expression: string): Promise<string> {
  const name = `beckon_${crypto.randomUUID().replaceAll("-", "")}`;
  const file = join(process.env.XDG_RUNTIME_DIR || tmpdir(), `${name}.js`);
  const { promise, resolve } = Promise.withResolvers<string | undefined>();
  const bus = await connect();
  const { defineInterface } = await import("dbus-native");
  const reply = await bus.export(
    `/${name}`,
    defineInterface({
      name: REPLY,
      methods: { Give: { in: { json: "s" }, handler: ({ json }) => resolve(json) } },
    }),
  );
  const timer = setTimeout(resolve, ANSWER_LIMIT_MS);
  try {
    const target = `"${bus.name}", "/${name}", "${REPLY}", "Give"`;
    writePrivate(file, `${PRELUDE}\ncallDBus(${target}, JSON.stringify(${expression}));\n`);
    const id = await call(SCRIPTING, "loadScript", "ss", file, name);
    const start = (path: string) =>
      call({ ...SCRIPTING, path, interface: "org.kde.kwin.Script" }, "run");
    // The first path is Plasma 6's, and the second Plasma 5's.
    await start(`/Scripting/Script${id}`).catch(() => start(`/${id}`));
    const answer = await promise;
    if (answer === undefined)
      throw new Failure(
        "KWin did not run Beckon's script",
        "Look for its complaint in `journalctl --user`.",
      );
    return answer;
  } finally {
    clearTimeout(timer);
    rmSync(file, { force: true });
    await Promise.allSettled([call(SCRIPTING, "unloadScript", "s", name), reply.remove()]);
  }
}
