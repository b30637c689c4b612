// KWin shows its windows only to its own scripts, and those answer by a call over the bus.
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { call, connect } from "../../system/bus.ts";
import { Failure } from "../../system/errors.ts";
import { writePrivate } from "../../system/files.ts";

const SCRIPTING = { name: "org.kde.KWin", path: "/Scripting", interface: "org.kde.kwin.Scripting" };
const REPLY = "dev.beckon.Reply";
const ANSWER_LIMIT_MS = 2000;

export interface Script {
  /** The JSON text of the latest value that the script gave to `answer`. */
  readonly answer: string;
  unload(): Promise<void>;
}

/**
 * Loads a script and waits for its first answer. The script can call `answer(value)` and
 * `unload()`. KWin numbers a script by how many are loaded, so load only one at a time.
 */
export async function loadScript(code: string): Promise<Script> {
  const name = `beckon_${crypto.randomUUID().replaceAll("-", "")}`;
  const file = join(process.env.XDG_RUNTIME_DIR || tmpdir(), `${name}.js`);
  const answered = Promise.withResolvers<boolean>();
  const bus = await connect();
  const script = {
    answer: "",
    async unload() {
      await Promise.allSettled([call(SCRIPTING, "unloadScript", "s", name), receiver.remove()]);
    },
  };
  function handler({ json }: { json?: unknown }): void {
    script.answer = String(json);
    answered.resolve(true);
  }
  const { defineInterface } = await import("dbus-native");
  const methods = { Give: { in: { json: "s" }, handler } } as const;
  const receiver = await bus.export(`/${name}`, defineInterface({ name: REPLY, methods }));

  const timer = setTimeout(answered.resolve, ANSWER_LIMIT_MS, false);
  try {
    writePrivate(file, `${functionsFor(name, String(bus.name))}\n${code}\n`);
    const id = await call(SCRIPTING, "loadScript", "ss", file, name);
    const start = (path: string) =>
      call({ ...SCRIPTING, path, interface: "org.kde.kwin.Script" }, "run");
    // The first path is Plasma 6's, and the second Plasma 5's.
    await start(`/Scripting/Script${id}`).catch(() => start(`/${id}`));
    if (await answered.promise) return script;
    const remedy = "Look for its complaint in `journalctl --user`.";
    throw new Failure("KWin did not run Beckon's script", remedy);
  } catch (error) {
    await script.unload();
    throw error;
  } finally {
    clearTimeout(timer);
    rmSync(file, { force: true });
  }
}

function functionsFor(script: string, beckon: string): string {
  const { name, path, interface: scripting } = SCRIPTING;
  return `
const answer = (value) =>
  callDBus("${beckon}", "/${script}", "${REPLY}", "Give", JSON.stringify(value));
const unload = () => callDBus("${name}", "${path}", "${scripting}", "unloadScript", "${script}");`;
}
