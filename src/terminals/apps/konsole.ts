import { call, property } from "../bus.ts";
import type { Terminal } from "../layers.ts";
import { text } from "../programs.ts";

export const konsole: Terminal = {
  name: "Konsole",
  process: /^\.?konsole(-wrappe.*)?$/,
  claims: (env) => Boolean(env.KONSOLE_DBUS_SESSION),
  remedy: "Start Beckon in the same desktop session as Konsole, so that they share a session bus.",
  async find({ env }, survey) {
    const name = env.KONSOLE_DBUS_SERVICE;
    const session = env.KONSOLE_DBUS_SESSION?.match(/^\/Sessions\/(\d+)$/)?.[1];
    if (!name || !session) return null;
    const at = (path: string, kind: string) => ({ name, path, interface: kind });
    const children = async (path: string) => {
      const xml = text(await call(at(path, "org.freedesktop.DBus.Introspectable"), "Introspect"));
      return [...xml.matchAll(/<node name="(\w+)"/g)].map((match) => `${path}/${match[1]}`);
    };
    // A tab can be dragged to another window, so the window in its variables is not to be trusted.
    const windows = await survey.once(`konsole ${name}`, async () => {
      const frames = (await children("/konsole")).filter((path) => path.includes("/MainWindow_"));
      return Promise.all(
        (await children("/Windows")).map(async (path, index) => {
          const window = at(path, "org.kde.konsole.Window");
          const frame = at(frames[index] ?? "", "org.qtproject.Qt.QWidget");
          const [sessions, current, active, title] = await Promise.all([
            call(window, "sessionList"),
            call(window, "currentSession"),
            property(frame, "isActiveWindow"),
            property(frame, "windowTitle"),
          ]);
          return { window, sessions: [sessions].flat(), current: text(current), active, title: text(title) };
        }),
      );
    });
    // The list leaves out the splits of a tab in some versions.
    const found = windows.find(({ sessions, current }) => current === session || sessions.includes(session));
    if (!found) return null;
    return {
      title: null,
      focused: found.active === true && found.current === session,
      windowTitle: found.title,
      select: () => call(found.window, "setCurrentSession", "i", Number(session)).then(() => true),
    };
  },
};
