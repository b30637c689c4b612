import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "../../system/errors.ts";
import { writePrivate } from "../../system/files.ts";
import { call, connect } from "../bus.ts";
import type { Desktop } from "../layers.ts";
import { records, text } from "../programs.ts";

const SCRIPTING = { name: "org.kde.KWin", path: "/Scripting", interface: "org.kde.kwin.Scripting" };
const REPLY = "dev.beckon.Reply";
// Plasma 5 says "client" wherever Plasma 6 says "window".
const PRELUDE = `const all = Array.from(workspace.windowList ? workspace.windowList() : workspace.clientList()).filter((w) => w.normalWindow);
const active = workspace.windowList ? "activeWindow" : "activeClient";`;
const LIST =
  "all.map((w) => ({ id: String(w.internalId), pid: w.pid, title: w.caption, front: w.active, app: String(w.resourceClass) }))";
let queue: Promise<unknown> = Promise.resolve();

export const kde: Desktop = {
  name: "KDE on Wayland",
  detect: (env) => Boolean(env.WAYLAND_DISPLAY) && /kde/i.test(env.XDG_CURRENT_DESKTOP ?? ""),
  windows: async () =>
    records(await inTurn(LIST)).map(({ id, pid, title, front, app }) => ({
      id: text(id),
      pid: Number(pid),
      title: text(title),
      front: front === true,
      app: text(app),
    })),
  raise: ({ id }) =>
    inTurn(
      `all.filter((w) => String(w.internalId) === ${JSON.stringify(id)}).map((w) => !!(workspace[active] = w))`,
    ),
};

/** KWin numbers a script by how many are loaded, so two of ours at once could get one number. */
function inTurn(expression: string): Promise<string> {
  const answer = queue.then(() => evaluate(expression));
  queue = answer.catch(() => {});
  return answer;
}

/** KWin shows its windows only to a script of its own, which can answer only by calling back over the bus. */
async function evaluate(expression: string): Promise<string> {
  const name = `beckon_${crypto.randomUUID().replaceAll("-", "")}`;
  const file = join(process.env.XDG_RUNTIME_DIR || tmpdir(), `${name}.js`);
  const { promise, resolve } = Promise.withResolvers<string | undefined>();
  const bus = await connect();
  // The connection learns its own name with the first answer.
  await call(SCRIPTING, "isScriptLoaded", "s", name);
  const { defineInterface } = await import("dbus-native");
  const reply = await bus.export(
    `/${name}`,
    defineInterface({
      name: REPLY,
      methods: { Give: { in: { json: "s" }, handler: ({ json }) => resolve(json) } },
    }),
  );
  const timer = setTimeout(resolve, 2000);
  try {
    writePrivate(
      file,
      `${PRELUDE}\ncallDBus("${bus.name}", "/${name}", "${REPLY}", "Give", JSON.stringify(${expression}));\n`,
    );
    const id = await call(SCRIPTING, "loadScript", "ss", file, name);
    const start = (path: string) =>
      call({ ...SCRIPTING, path, interface: "org.kde.kwin.Script" }, "run");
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
