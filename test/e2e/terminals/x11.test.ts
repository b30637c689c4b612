import { join } from "node:path";
import { createClient, defineInterface } from "dbus-native";
import { expect, it, onTestFinished, vi } from "vitest";
import { takeChange } from "../../../src/terminals/changes.ts";
import { x11 } from "../../../src/terminals/desktops/x11.ts";
import { XConnection } from "../../../src/terminals/desktops/x11-connection.ts";
import { diagnose } from "../../../src/terminals/diagnose.ts";
import { focus } from "../../../src/terminals/focus.ts";
import { IDLE_MS, lookedAt } from "../../../src/terminals/presence.ts";
import { readTitle } from "../../../src/terminals/title.ts";
import { eventually, tempFolder } from "../../support/beckon.ts";
import { DESKTOP_PROGRAMS } from "../../support/desktop.ts";
import { describeWith } from "../../support/needs.ts";
import { anAgent, aTmux, kill, table } from "../../terminals/real.ts";
import { reachesPane, useX11 } from "./scene.ts";

describeWith(
  {
    ...DESKTOP_PROGRAMS,
    xterm: "xterm",
    tmux: "tmux",
    xauth: "xauth",
    xset: "x11-xserver-utils",
    xprop: "x11-utils",
  },
  "xterm and tmux under X11",
  () => {
    const x = useX11();

    it("raises the agent's xterm, and knows which one is looked at", async () => {
      const places = [await x.xterm(), await x.xterm()];
      await x.looksAt(places, 1);
      expect(await reachesPane(places[0])).toBe(`xterm on ${places[0].tty}`);
      expect(await x.active()).toBe(places[0].env.WINDOWID);
      await x.looksAt(places, 0);
    });

    it("goes to a minimised window's workspace, and leaves the window there", async () => {
      const [place] = [await x.xterm(), await x.xterm()];
      const id = place.env.WINDOWID;
      await x.desktop.run("xdotool", "set_desktop_for_window", id, "2", "windowminimize", id);
      await eventually(async () =>
        expect(await x.desktop.run("xdotool", "get_desktop_for_window", id)).toBe("2"),
      );
      await reachesPane(place);
      expect([await x.active(), await x.desktop.run("xdotool", "get_desktop")]).toEqual([id, "2"]);
    });

    it("switches the tmux client from session A to B, and raises its window", async () => {
      const tmux = aTmux();
      const places = [
        await tmux.agent(["new-session", "-s", "A"]),
        await tmux.agent(["new-session", "-s", "B"]),
      ];
      places.push(await tmux.agent(["split-window", "-t", "B:"]));
      const window = await x.open(["xterm", "-e", ...tmux.attachCommand("A")]);
      await x.looksAt(places, 0);
      await x.xterm();
      await x.looksAt(places, -1);
      expect(await reachesPane(places[2])).toMatch(
        /^tmux session B, window 0, pane 1, in xterm on /,
      );
      expect([await x.active(), tmux("list-clients", "-F", "#{pane_id}")]).toEqual([
        window,
        places[2].env.TMUX_PANE,
      ]);
      await x.looksAt(places, 2);
      tmux("detach-client", "-s", "B");
      await x.looksAt(places, -1);
    });

    it.each(["xterm", "unheard-of"])(
      "raises %s, started from a tmux pane whose variables it inherits",
      async (name) => {
        const [tmux, agent, program] = [aTmux(x.desktop.env), anAgent(), join(tempFolder(), name)];
        await x.desktop.run("ln", "-s", Bun.which("xterm"), program);
        tmux(
          "new-session",
          "-d",
          "-s",
          "work",
          ";",
          "new-window",
          "-d",
          `${program} -e env TMUX=$TMUX TMUX_PANE=$TMUX_PANE ${agent.command}; exit`,
        );
        const place = await agent.place();
        onTestFinished(() => kill(place));
        await eventually(async () => expect(await x.windows()).toContain(place.env.WINDOWID));
        await x.open(["xterm", "-e", ...tmux.attachCommand("work")]);
        expect(place.env.TMUX_PANE).toBeDefined();
        expect((await focus(place, table)).reached).toBe(name === "xterm" ? "pane" : "window");
        expect([await x.active(), tmux("list-clients", "-F", "#{window_index}")]).toEqual([
          place.env.WINDOWID,
          "0",
        ]);
      },
    );

    it("finds a crashed agent's window, and says so once that has closed", async () => {
      const agent = anAgent();
      const window = await x.open(["xterm", "-e", "sh", "-c", `${agent.command}; exec cat`]);
      const place = await agent.place();
      await kill(place);
      await x.xterm();
      await reachesPane(place);
      expect(await x.active()).toBe(window);
      await x.desktop.run("wmctrl", "-ic", window);
      await eventually(async () =>
        expect((await focus(place, table)).remedy).toContain("has closed"),
      );
    });

    it("reads the title of a window that is the agent's own", async () => {
      const [place] = [await x.xterm("✋  Action Required (shop)"), await x.xterm("other")];
      await eventually(async () =>
        expect(await readTitle(place, table)).toBe("✋  Action Required (shop)"),
      );
    });

    it("asks the server nothing until it tells of a new title or another front window", async () => {
      const [first, second] = [await x.xterm("first"), await x.xterm("second")];
      const asked = vi.spyOn(XConnection.prototype, "ask");
      onTestFinished(() => asked.mockRestore());
      const seeInFront = (title) =>
        eventually(async () => {
          takeChange(x11);
          asked.mockClear();
          const front = await x11.front();
          expect([front.title, asked.mock.calls.length, takeChange(x11)]).toEqual([
            title,
            0,
            false,
          ]);
        });
      await seeInFront("second");
      await x.desktop.run("wmctrl", "-ir", second.env.WINDOWID, "-N", "renamed");
      await eventually(() => expect(takeChange(x11)).toBe(true));
      await seeInFront("renamed");
      await x.desktop.run("xdotool", "windowactivate", first.env.WINDOWID);
      await eventually(() => expect(takeChange(x11)).toBe(true));
      await seeInFront("first");
    });

    it("lets a calm check of the user stand only while it shows that someone is there", async () => {
      const place = await x.xterm();
      await x.looksAt([place], 0);
      const idle = vi.spyOn(x11, "idleMs").mockResolvedValue(0);
      onTestFinished(() => idle.mockRestore());
      expect(await lookedAt([place], table, 60_000)).toEqual([true]);
      expect(idle).not.toHaveBeenCalled();
      idle.mockResolvedValueOnce(IDLE_MS);
      expect(await lookedAt([place], table)).toEqual([false]);
      expect(await lookedAt([place], table, 60_000)).toEqual([true]);
    });

    it("takes an idle or blanked screen for nobody looking", async () => {
      const place = await x.xterm();
      await x.looksAt([place], 0);
      const atFirst = await x11.idleMs();
      await eventually(async () => expect(await x11.idleMs()).toBeGreaterThan(atFirst));
      vi.spyOn(x11, "idleMs").mockResolvedValueOnce(IDLE_MS);
      expect(await lookedAt([place], table)).toEqual([false]);
      await x.looksAt([place], 0);
      await x.desktop.run("xset", "s", "activate");
      await eventually(async () => expect(await lookedAt([place], table)).toEqual([false]));
    });

    it.each([
      ["org.xfce.ScreenSaver", "/org/xfce/ScreenSaver", "org.xfce.ScreenSaver"],
      [
        "org.freedesktop.login1",
        "/org/freedesktop/login1/session/auto",
        "org.freedesktop.login1.Session",
      ],
    ])("takes a screen that %s calls locked for nobody looking", async (name, path, kind) => {
      const place = await x.xterm();
      const bus = createClient({
        busAddress: x.desktop.env.DBUS_SESSION_BUS_ADDRESS,
        fdTransport: false,
      });
      onTestFinished(() => bus.close());
      let locked = false;
      const methods = { GetActive: { out: { active: "b" }, handler: () => locked } };
      await bus.export(
        path,
        defineInterface({
          name: kind,
          methods,
          properties: { LockedHint: { type: "b", access: "read", get: () => locked } },
        }),
      );
      await bus.ownName(name);
      await x.looksAt([place], 0);
      locked = true;
      expect(await lookedAt([place], table)).toEqual([false]);
      locked = false;
      expect(await lookedAt([place], table, 60_000), "an unlock is noticed at once").toEqual([
        true,
      ]);
    });

    it("gives up on a server that hangs, and goes on with the one that replaces it", async () => {
      const display = `:${7000 + (process.pid % 1000)}`;
      onTestFinished(() => void vi.stubEnv("DISPLAY", x.desktop.env.DISPLAY));
      const start = () => Bun.spawn(["Xvfb", display, "-nolisten", "tcp", "-noreset"]);
      const says = (text) =>
        eventually(async () => expect((await diagnose())[0].detail).toContain(text));
      let server = start();
      onTestFinished(() => server.kill("SIGKILL"));
      vi.stubEnv("DISPLAY", display);
      await says("No window manager");
      server.kill("SIGSTOP");
      await expect(x11.idleMs()).rejects.toThrow("does not answer");
      server.kill("SIGKILL");
      await server.exited;
      await says("does not answer");
      server = start();
      await says("No window manager");
      await x.desktop.run(
        ...["xprop", "-display", display, "-root", "-f", "_NET_SUPPORTING_WM_CHECK", "32c"],
        ...["-set", "_NET_SUPPORTING_WM_CHECK", "1"],
      );
      await says("lists its windows, so");
    });

    it("gets into a display that asks for a key, and says why when it cannot", async () => {
      const [keys, display] = [join(tempFolder(), "keys"), `:${6000 + (process.pid % 1000)}`];
      for (const name of [":1", display])
        await x.desktop.run(
          "xauth",
          "-f",
          keys,
          "add",
          name,
          ".",
          crypto.randomUUID().replaceAll("-", ""),
        );
      x.desktop.launch(["Xvfb", display, "-auth", keys, "-nolisten", "tcp", "-noreset"]);
      onTestFinished(() => void vi.stubEnv("DISPLAY", x.desktop.env.DISPLAY));
      expect(await diagnose()).toMatchObject([
        { ok: true, detail: expect.stringContaining("X11") },
      ]);
      vi.stubEnv("DISPLAY", display);
      await eventually(async () =>
        expect(await diagnose()).toMatchObject([
          { ok: false, detail: expect.stringContaining("refused") },
        ]),
      );
      vi.stubEnv("XAUTHORITY", keys);
      await eventually(async () =>
        expect((await diagnose())[0].detail).toContain("No window manager"),
      );
    });
  },
);
