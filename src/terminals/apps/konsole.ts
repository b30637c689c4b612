import { call, childrenOf, property } from "../../system/bus.ts";
import type { Terminal } from "../layers.ts";

const WINDOW = "org.kde.konsole.Window";
const NUMBERED = /\/(MainWindow_)?\d+$/;
const DISPLAYED_TITLE = 1;

export const konsole: Terminal = {
  name: "Konsole",
  process: /^\.?konsole(-wrappe.*)?$/,
  claims: (env) => Boolean(env.KONSOLE_DBUS_SESSION),
  remedy: "Start Beckon in the same desktop session as Konsole, so that they share a session bus.",
  async find({ env }, probe) {
    const name = env.KONSOLE_DBUS_SERVICE;
    const session = env.KONSOLE_DBUS_SESSION?.match(/^\/Sessions\/(\d+)$/)?.[1];
    if (!name || !session) return null;
    const [windows, frames] = await probe.once(`konsole ${name}`, () =>
      Promise.all([windowsOf(name), framesOf(name)]),
    );
    const found = windows.find(({ sessions }) => sessions.includes(session));
    if (!found) return null;
    // Konsole numbers its sets of tabs ("windows") apart from the frames around them. Only the
    // shell's variables link the two, and those go stale when a tab is dragged to another window.
    const dragged = found.path !== env.KONSOLE_DBUS_WINDOW;
    const frame =
      frames.length === 1 ? frames[0] : frames.find(({ id }) => !dragged && id === env.WINDOWID);
    const sessionObject = {
      name,
      path: `/Sessions/${session}`,
      interface: "org.kde.konsole.Session",
    };
    const windowObject = { name, path: found.path, interface: WINDOW };
    return {
      title: null,
      focused: found.current === session && (frame?.active ?? null),
      windowId: frame?.id ?? "none",
      windowTitle: String(await call(sessionObject, "title", "i", DISPLAYED_TITLE)),
      select: () => call(windowObject, "setCurrentSession", "i", Number(session)).then(() => true),
    };
  },
};

function windowsOf(name: string): Promise<{ path: string; sessions: string[]; current: string }[]> {
  return describeChildren(name, "/Windows", async (path) => {
    const ask = (member: string) => call({ name, path, interface: WINDOW }, member);
    return {
      path,
      sessions: [await ask("sessionList")].flat().map(String),
      current: String(await ask("currentSession")),
    };
  });
}

function framesOf(name: string): Promise<{ id: string; active: boolean }[]> {
  return describeChildren(name, "/konsole", async (path) => ({
    id: String(await call({ name, path, interface: "org.kde.KMainWindow" }, "winId")),
    active:
      (await property({ name, path, interface: "org.qtproject.Qt.QWidget" }, "isActiveWindow")) ===
      true,
  }));
}

async function describeChildren<T>(
  name: string,
  parent: string,
  describe: (path: string) => Promise<T>,
): Promise<T[]> {
  const numbered = (await childrenOf(name, parent)).filter((path) => NUMBERED.test(path));
  return Promise.all(numbered.map(describe));
}
