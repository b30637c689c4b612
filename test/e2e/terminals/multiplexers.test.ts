import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { focus } from "../../../src/terminals/focus.ts";
import { readScreens } from "../../../src/terminals/screens.ts";
import { readTitle } from "../../../src/terminals/title.ts";
import { eventually, tempFolder } from "../../support/beckon.ts";
import { DESKTOP_PROGRAMS } from "../../support/desktop.ts";
import { describeWith } from "../../support/needs.ts";
import { anAgent, table } from "../../terminals/real.ts";
import { reachesPane, readsText, useX11 } from "./scene.ts";

const sender =
  (start, env) =>
  (...words) =>
    `${Bun.spawnSync([...start, ...words], { env: { ...process.env, ...env }, timeout: 20_000 }).stdout}`;

describeWith({ ...DESKTOP_PROGRAMS, xterm: "xterm", screen: "screen" }, "screen in xterm", () => {
  const x = useX11();

  async function session(name) {
    const env = { SCREENDIR: tempFolder() };
    const screen = sender(["screen", "-S", name], env);
    const agents = [anAgent("first title"), anAgent()];
    const window = await x.open(
      ["xterm", "-e", "screen", "-c", "/dev/null", "-S", name, agents[0].command],
      env,
    );
    onTestFinished(() => void screen("-X", "quit"));
    const places = [await agents[0].place()];
    screen("-X", "screen", agents[1].command);
    places.push(await agents[1].place());
    return { env, screen, window, places };
  }

  it("selects the agent's window, raises its terminal, and knows which is looked at", async () => {
    const [work, other] = [await session("work"), await session("other")];
    const places = [...work.places, ...other.places];
    await x.looksAt(places, 3);
    expect(await reachesPane(places[0])).toMatch(/^screen session \d+\.work, window 0, in xterm/);
    expect([await x.active(), work.screen("-Q", "@number")]).toEqual([
      work.window,
      expect.stringMatching(/^0 /),
    ]);
    await x.looksAt(places, 0);
    expect(await readTitle(places[0], table)).toBe("first title");
  });

  it("reads a window that is not shown, and returns from a jump", async () => {
    const { screen, places } = await session("work");
    await readsText(places[0]);
    const undo = [];
    await focus(places[0], table, undo);
    await undo[0].run();
    await eventually(() => expect(screen("-Q", "@number")).toMatch(/^1 /));
  });

  it("says how to attach a detached session, and follows it to its next terminal", async () => {
    const { env, screen, places } = await session("work");
    screen("-X", "detach");
    await eventually(async () =>
      expect(await focus(places[0], table)).toMatchObject({
        reached: "nothing",
        remedy: expect.stringMatching(/screen -r \d+ -p 0$/),
      }),
    );
    const window = await x.open(["xterm", "-e", "screen", "-r", "work", "-p", "1"], env);
    await x.looksAt(places, 1);
    await x.xterm();
    await reachesPane(places[0]);
    expect([await x.active(), screen("-Q", "@number")]).toEqual([
      window,
      expect.stringMatching(/^0 /),
    ]);
  });
});

describeWith(
  { ...DESKTOP_PROGRAMS, xterm: "xterm", zellij: "zellij", ss: "iproute2" },
  "zellij in xterm",
  () => {
    const x = useX11();

    /**
     * Two panes in each of two tabs. The session is named in a file, so the client's arguments do
     * not give it away.
     */
    async function session(name) {
      const folder = tempFolder();
      const env = { ZELLIJ_SOCKET_DIR: folder };
      const agents = [anAgent(), anAgent(), anAgent(), anAgent()];
      const tab = (pair) =>
        `tab {\n${pair.map(({ command }) => `pane command="${command}"\n`).join("")}}\n`;
      fs.writeFileSync(
        join(folder, "layout.kdl"),
        `layout {\n${tab(agents.slice(0, 2))}${tab(agents.slice(2))}}\n`,
      );
      const settings = `session_name "${name}"\ndefault_layout "${folder}/layout.kdl"\nshow_startup_tips false\nshow_release_notes false\nsession_serialization false\n`;
      fs.writeFileSync(join(folder, "config.kdl"), settings);
      const window = await x.open(
        ["xterm", "-e", "zellij", "--config", join(folder, "config.kdl")],
        env,
      );
      const zellij = sender(["zellij"], env);
      onTestFinished(() => void zellij("kill-session", name));
      const places = await Promise.all(agents.map((agent) => agent.place()));
      return {
        window,
        places,
        focused: () => zellij("-s", name, "action", "list-clients").match(/terminal_(\d+)/)[1],
      };
    }

    it("selects a pane in another tab, raises its terminal, and knows which is looked at", async () => {
      const [work, other] = [await session("work"), await session("other")];
      const places = [...work.places, ...other.places];
      await x.looksAt(places, 4);
      for (const index of [3, 1]) {
        expect(await reachesPane(places[index])).toMatch(/^zellij session work, pane \d, in xterm/);
        expect([await x.active(), work.focused()]).toEqual([
          work.window,
          places[index].env.ZELLIJ_PANE_ID,
        ]);
        await x.looksAt(places, index);
      }
    });

    it("reads the focused pane and never another in its place, and returns from a jump", async () => {
      const { places, focused } = await session("work");
      await readsText(places[0]);
      const [{ text }] = await readScreens([places[1]], table);
      expect(text?.lines ?? []).toEqual([]);
      const undo = [];
      await focus(places[3], table, undo);
      await undo[0].run();
      expect(focused()).toBe(places[0].env.ZELLIJ_PANE_ID);
    });

    it("claims no pane that is gone, and leaves the session where it was", async () => {
      const { places, focused } = await session("work");
      await x.looksAt(places, 0);
      const gone = { ...places[1], env: { ...places[1].env } };
      const misled = {
        ...table,
        env: (pid, names) =>
          pid === gone.pid ? { ...gone.env, ZELLIJ_PANE_ID: "99" } : table.env(pid, names),
      };
      expect(await focus(gone, misled)).toMatchObject({
        reached: "window",
        remedy: expect.stringContaining("did not show"),
      });
      expect(focused()).toBe(places[0].env.ZELLIJ_PANE_ID);
    });
  },
);
