// One desktop for a test file, with this process's environment pointed at it.
import { writeFileSync } from "node:fs";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, vi } from "vitest";
import { focus } from "../../../src/terminals/focus.ts";
import { lookedAt } from "../../../src/terminals/presence.ts";
import { readScreens } from "../../../src/terminals/screens.ts";
import { eventually } from "../../support/beckon.ts";
import { startDesktop } from "../../support/desktop.ts";
import { anAgent, table } from "../../terminals/real.ts";

/** wmctrl fails when a window closes while it is being listed, and is then asked again. */
function listWindows(desktop) {
  return eventually(async () => {
    const listing = await desktop.run("wmctrl", "-lp").catch((error) => {
      const isBeforeFirstWindow = error.message.includes("Cannot get client list");
      if (isBeforeFirstWindow) return "";
      throw error;
    });
    return listing
      .split("\n")
      .filter(Boolean)
      .map((line) => {
        const [id, , pid] = line.split(/ +/);
        return { id: `${Number(id)}`, pid };
      });
  });
}

export function useX11(options = {}) {
  const x = {
    active: () => x.desktop.run("xdotool", "getactivewindow"),
    activate: (id) => x.desktop.run("xdotool", "windowactivate", "--sync", id),
    /** Moves the pointer, so that the screen is not idle. */
    markChanged: () => x.desktop.run("xdotool", "mousemove", "1", "1", "mousemove", "3", "3"),
    windows: async () => (await listWindows(x.desktop)).map(({ id }) => id),
    /** Starts a program, and gives the id of the window that it opens once that is in front. */
    async open(command, env = {}) {
      const before = await listWindows(x.desktop);
      // X gives a closed window's id to the next one, so the id alone does not tell them apart.
      const isNew = ({ id, pid }) => !before.some((old) => old.id === id && old.pid === pid);
      const child = x.desktop.launch(command, { SHELL: "/bin/sh", ...env });
      onTestFinished(() => void child.kill());
      const { id } = await eventually(async () => {
        const opened = (await listWindows(x.desktop)).find(isNew);
        if (!opened) throw new Error(`No window came of: ${command.join(" ")}`);
        return opened;
      }, 60_000);
      await x.activate(id);
      return id;
    },
    async xterm(title = "", env = {}) {
      const agent = anAgent(title);
      await x.open(["xterm", "-e", agent.command], env);
      return agent.place();
    },
    /**
     * Checks that the user looks at `places[index]` and at none of the others; with -1, at none at
     * all.
     */
    async looksAt(places, index) {
      await eventually(async () => {
        await x.markChanged();
        expect(await lookedAt(places, table)).toEqual(places.map((_, at) => at === index));
      });
    },
  };
  beforeAll(async () => {
    x.desktop = await startDesktop(options);
    for (const [name, value] of Object.entries(x.desktop.env)) vi.stubEnv(name, value);
    vi.stubEnv("DBUS_SYSTEM_BUS_ADDRESS", x.desktop.env.DBUS_SESSION_BUS_ADDRESS);
  });
  // No test begins before the window manager has let go of the last one's windows.
  beforeEach(() => eventually(async () => expect(await x.windows()).toEqual([])));
  afterAll(async () => {
    vi.unstubAllEnvs();
    await x.desktop?.stop();
  });
  return x;
}

export async function readsText(place) {
  writeFileSync(place.tty, "Go on? [y/N]");
  await eventually(async () => {
    const [{ text }] = await readScreens([place], table);
    expect(text.lines.map((line) => line.trim())).toEqual(["Go on? [y/N]"]);
  });
}

export async function reachesPane(place) {
  const result = await focus(place, table);
  expect(result).toMatchObject({ reached: "pane", remedy: null });
  return result.where;
}
