import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { focus } from "../../../src/terminals/focus.ts";
import { readTitle } from "../../../src/terminals/title.ts";
import { eventually, tempFolder } from "../../support/beckon.ts";
import { DESKTOP_PROGRAMS } from "../../support/desktop.ts";
import { describeWith } from "../../support/needs.ts";
import { anAgent, aTmux, table } from "../../terminals/real.ts";
import { reachesPane, readsText, useX11 } from "./scene.ts";

const placesOf = (agents) => Promise.all(agents.map((agent) => agent.place()));

describeWith({ ...DESKTOP_PROGRAMS, kitty: "kitty", tmux: "tmux" }, "kitty under X11", () => {
  const x = useX11();

  async function kitty(session, remoteControl = true) {
    const folder = tempFolder();
    fs.writeFileSync(join(folder, "session"), session.join("\n"));
    const remote = remoteControl
      ? ["-o", "allow_remote_control=socket-only", "--listen-on", `unix:${folder}/socket`]
      : [];
    await x.open(["kitty", "--config", "NONE", ...remote, "--session", join(folder, "session")]);
    return async () => {
      const windows = JSON.parse(
        await x.desktop.run("kitty", "@", "--to", `unix:${folder}/socket`, "ls"),
      );
      const front = (items) => items.find((item) => item.is_focused);
      return front(front(front(windows).tabs).windows).pid;
    };
  }

  it("reaches a split in another tab of another window, and knows which is looked at", async () => {
    const agents = [anAgent("same"), anAgent("same"), anAgent("✦ Working"), anAgent("same")];
    const [a, b, c, d] = agents.map(({ command }) => `launch ${command}`);
    const focused = await kitty([a, "new_tab", b, c, "new_os_window", d]);
    const places = await placesOf(agents);
    await eventually(async () => expect(await x.windows()).toHaveLength(2));
    for (const index of [3, 2, 3, 0, 1]) {
      expect(await reachesPane(places[index])).toBe(`kitty on ${places[index].tty}`);
      expect([await x.active(), await focused()]).toEqual([
        places[index].env.WINDOWID,
        places[index].pid,
      ]);
      await x.looksAt(places, index);
    }
    expect(await readTitle(places[2], table)).toBe("✦ Working");
  });

  it("reads a tab that is behind, and returns from a jump to the tab before", async () => {
    const agents = [anAgent(), anAgent()];
    const focused = await kitty([
      `launch ${agents[0].command}`,
      "new_tab",
      `launch ${agents[1].command}`,
    ]);
    const places = await placesOf(agents);
    await reachesPane(places[0]);
    await readsText(places[1]);
    const undo = [];
    await focus(places[1], table, undo);
    await undo[0].run();
    expect(await focused()).toBe(places[0].pid);
  });

  it("goes through all three layers to a tmux pane in a tab behind", async () => {
    const [tmux, agent] = [aTmux(), anAgent()];
    const places = [
      await tmux.agent(["new-session", "-s", "work"]),
      await tmux.agent(["new-window"]),
    ];
    const focused = await kitty([
      `launch ${agent.command}`,
      "new_tab",
      `launch ${tmux.attachCommand("work").join(" ")}`,
    ]);
    places.push(await agent.place());
    await eventually(() => expect(tmux("list-clients")).not.toBe(""));
    await reachesPane(places[2]);
    await x.looksAt(places, 2);
    await reachesPane(places[1]);
    expect(tmux("list-clients", "-F", "#{client_pid} #{pane_id}")).toBe(
      `${await focused()} ${places[1].env.TMUX_PANE}`,
    );
    await x.looksAt(places, 1);
  });

  it("gets only to the window without remote control, and names the settings", async () => {
    const agents = [anAgent(), anAgent()];
    await kitty([`launch ${agents[0].command}`, "new_tab", `launch ${agents[1].command}`], false);
    const places = await placesOf(agents);
    await x.xterm();
    expect(await focus(places[0], table)).toMatchObject({
      reached: "window",
      remedy: expect.stringContaining("allow_remote_control"),
    });
    expect(await x.active()).toBe(places[0].env.WINDOWID);
    await x.looksAt(places, -1);
    expect(await readTitle(places[0], table)).toBeNull();
  });
});

describeWith({ ...DESKTOP_PROGRAMS, konsole: "konsole" }, "Konsole under X11", () => {
  const x = useX11();

  it("reaches tabs and splits in both windows of one process, and knows which is looked at", async () => {
    // Each new shell of Konsole's becomes the next agent.
    const agents = Array.from({ length: 5 }, () => anAgent());
    const shell = join(tempFolder(), "shell");
    const next = (index) =>
      fs.writeFileSync(shell, `#!/bin/sh\nexec ${agents[index].command}\n`, { mode: 0o755 });
    next(0);
    const first = await x.open(["konsole"], { SHELL: shell });
    const places = [await agents[0].place()];
    const konsole = (path, ...call) =>
      x.desktop.run(
        "dbus-send",
        "--print-reply",
        `--dest=${places[0].env.KONSOLE_DBUS_SERVICE}`,
        path,
        ...call,
      );
    for (const action of ["new-tab", "split-view-left-right", "new-window"]) {
      next(places.length);
      await konsole(
        "/konsole/MainWindow_1",
        "org.kde.KMainWindow.activateAction",
        `string:${action}`,
      );
      places.push(await agents[places.length].place());
    }
    await eventually(async () => expect(await x.windows()).toHaveLength(2));
    for (const index of [0, 3, 1, 2, 3]) {
      await reachesPane(places[index]);
      const current = await konsole(
        index === 3 ? "/Windows/2" : "/Windows/1",
        "org.kde.konsole.Window.currentSession",
      );
      expect([(await x.active()) === first, `/Sessions/${current.split(" ").at(-1)}`]).toEqual([
        index !== 3,
        places[index].env.KONSOLE_DBUS_SESSION,
      ]);
      await x.looksAt(places, index);
    }

    // The next window takes the name of one that has closed, and not its number.
    const second = await x.active();
    // Konsole keeps the tab of a shell that was killed, so each gets the end of its input.
    for (const { env } of places.slice(0, 3))
      await konsole(env.KONSOLE_DBUS_SESSION, "org.kde.konsole.Session.sendText", "string:\x04");
    await eventually(async () => expect(await x.windows()).toEqual([second]));
    next(4);
    await konsole(
      "/konsole/MainWindow_2",
      "org.kde.KMainWindow.activateAction",
      "string:new-window",
    );
    const late = [places[3], await agents[4].place()];
    await eventually(async () => expect(await x.windows()).toHaveLength(2));
    for (const index of [0, 1, 0]) {
      await reachesPane(late[index]);
      expect((await x.active()) === second).toBe(index === 0);
      await x.looksAt(late, index);
    }
  });
});

describeWith(
  { ...DESKTOP_PROGRAMS, "gnome-terminal": "gnome-terminal", gsettings: "libglib2.0-bin" },
  "GNOME Terminal under X11",
  () => {
    const x = useX11();

    /** The first two agents are tabs of one window, and the third has another. */
    async function terminal(titles, integration) {
      await x.desktop.run(
        "gsettings",
        "set",
        "org.gnome.Terminal.Legacy.Settings",
        "shell-integration-enabled",
        `${integration}`,
      );
      const agents = titles.map((title) => anAgent(title));
      const open = (how, index) => [how, "-e", agents[index].command];
      const tabbed = await x.open(["gnome-terminal", ...open("--window", 0), ...open("--tab", 1)]);
      await x.open(["gnome-terminal", ...open("--window", 2)]);
      const places = await placesOf(agents);
      const server = table.get(places[0].pid).parent;
      onTestFinished(async () => {
        process.kill(server);
        await eventually(async () =>
          expect([table.get(server), await x.windows()]).toEqual([undefined, []]),
        );
      });
      return { places, tabbed };
    }

    it("reaches tabs in both windows, and knows which is looked at", async () => {
      const titles = ["shop", "blog", "docs"];
      const { places } = await terminal(titles, true);
      for (const index of [0, 2, 1, 0]) {
        await eventually(async () =>
          expect(await readTitle(places[index], table)).toBe(titles[index]),
        );
        await reachesPane(places[index]);
        expect(await x.desktop.run("xdotool", "getactivewindow", "getwindowname")).toBe(
          titles[index],
        );
        await x.looksAt(places, index);
      }
    });

    it.each([
      ["one title", "same"],
      ["no title", ""],
    ])("reaches tabs of %s, and with no AT-SPI doubts which is looked at", async (_, title) => {
      const { places, tabbed } = await terminal([title, title, title], true);
      for (const index of [0, 2, 1]) {
        await reachesPane(places[index]);
        expect((await x.active()) === tabbed).toBe(index < 2);
        await eventually(async () =>
          expect(await x.desktop.run("xdotool", "getactivewindow", "getwindowname")).toBe(
            title || "Terminal",
          ),
        );
      }
      await x.looksAt(places, -1);
    });

    it("names the setting that it needs, and raises no window by chance", async () => {
      const { places, tabbed } = await terminal(["shop", "blog", "docs"], false);
      const before = await x.active();
      expect(await focus(places[1], table)).toMatchObject({
        reached: "nothing",
        remedy: expect.stringContaining("shell-integration"),
      });
      expect(await x.active()).toBe(before);
      await reachesPane(places[0]);
      expect(await x.active(), "a front tab needs no setting").toBe(tabbed);
    });
  },
);
