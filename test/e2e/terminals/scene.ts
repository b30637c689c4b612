// One desktop for a test file, with this process's environment pointed at it.
import { writeFileSync } from "node:fs";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, vi } from "vitest";
import { focus } from "../../../src/terminals/focus.ts";
import { lookedAt } from "../../../src/terminals/presence.ts";
import { readScreens } from "../../../src/terminals/screens.ts";
import { eventually } from "../../support/beckon.ts";
import { startDesktop } from "../../support/desktop.ts";
import { anAgent, table } from "../../terminals/real.ts";

export function useX11() {
  const x = {
    active: () => x.desktop.run("xdotool", "getactivewindow"),
    activate: (id) => x.desktop.run("xdotool", "windowactivate", "--sync", id),
    /** Moves the pointer, so that the screen is not idle. */
    stir: () => x.desktop.run("xdotool", "mousemove", "1", "1", "mousemove", "3", "3"),
    async windows() {
      // Until the first window comes there is no list, and wmctrl fails.
      return (await x.desktop.run("wmctrl", "-l").catch(() => ""))
        .split("\n")
        .flatMap((line) => (line ? `${Number(line.split(" ")[0])}` : []));
    },
    /** Starts a program, and gives the id of the window that it opens once that is in front. */
    async open(command, env = {}) {
      const before = await x.windows();
      const child = x.desktop.launch(command, { SHELL: "/bin/sh", ...env });
      onTestFinished(() => void child.kill());
      const id = await eventually(
        async () => (await x.windows()).find((one) => !before.includes(one)).toString(),
        60_000,
      );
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
        await x.stir();
        expect(await lookedAt(places, table)).toEqual(places.map((_, at) => at === index));
      });
    },
  };
  beforeAll(async () => {
    x.desktop = await startDesktop();
    for (const [name, value] of Object.entries(x.desktop.env)) vi.stubEnv(name, value);
    vi.stubEnv("DBUS_SYSTEM_BUS_ADDRESS", x.desktop.env.DBUS_SESSION_BUS_ADDRESS);
  });
  // X gives a closed window's id to the next one, so no test begins before the window manager has
  // let go of the last one's.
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
