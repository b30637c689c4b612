import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";
import { PANEL_PROGRAMS } from "../support/desktop.ts";
import { beckonOnDesktop } from "../support/desktop-beckon.ts";
import { notificationsOnScreen, trayItems } from "../support/desktop-eyes.ts";
import { describeWith } from "../support/needs.ts";

const seeInLog = (beckon, text) =>
  eventually(() =>
    expect(fs.readFileSync(join(beckon.env.BECKON_HOME, "beckon.log"), "utf8")).toMatch(text),
  );

/** The tray helpers among this Beckon's own children. */
async function helpersOf(beckon) {
  const found = await Bun.spawn([
    "pgrep",
    "-P",
    String(beckon.process.pid),
    "tray_linux",
  ]).stdout.text();
  return found.split("\n").filter(Boolean).map(Number);
}

describeWith(
  { ...PANEL_PROGRAMS, pgrep: "procps", trayer: "trayer" },
  "the tray in trouble",
  () => {
    describe.each(["dbus", "systray2"])("through %s", (tray) => {
      it("says that there is no display, and counts all the same", async () => {
        const beckon = await new Beckon().configure({ tray }).start([]);
        await seeInLog(beckon, /no display.*--no-tray/);
        await beckon.post("/hooks/custom", { session: "shop", state: "blocked" });
        expect((await beckon.snapshot()).attention).toBe(1);
      });

      it("notifies before the panel is there, shows the icon when it comes, and again after its restart", async () => {
        const { desktop, beckon, report, seeIcon, seeInMenu } = await beckonOnDesktop(
          { tray },
          { panel: false },
        );
        await desktop.notifications.start();
        await beckon.start([]);
        await seeInLog(beckon, /No panel offers/);
        await report("shop", "blocked");
        await eventually(async () => expect(await notificationsOnScreen(desktop)).toBe(1));

        await desktop.panel.start();
        await seeIcon("1");
        await desktop.panel.stop();
        await report("api", "blocked");
        await desktop.panel.start();
        await seeIcon("2");
        await seeInMenu("api ·");
      });

      it("comes back after the bus restarts, with notifications", async () => {
        const { desktop, beckon, report, seeIcon, seeInMenu } = await beckonOnDesktop({ tray });
        await beckon.start([]);
        await report("shop", "blocked");
        await eventually(async () => expect(await notificationsOnScreen(desktop)).toBe(1));
        await desktop.bus.stop();
        await report("docs", "working");
        await desktop.bus.start();
        for (const part of [desktop.windowManager, desktop.panel, desktop.notifications])
          await part.restart();
        await seeIcon("1");
        await report("api", "blocked");
        await seeIcon("2");
        await seeInMenu("api ·");
        await eventually(async () => expect(await notificationsOnScreen(desktop)).toBe(1));
      });
    });

    it.each(["SIGKILL", "SIGTERM"])(
      "starts the helper again after %s, and ends it on leaving",
      async (signal) => {
        const { beckon, report, seeIcon } = await beckonOnDesktop({ tray: "systray2" });
        await beckon.start([]);
        await seeIcon("idle");
        const [helper] = await helpersOf(beckon);
        process.kill(helper, signal);
        await seeInLog(beckon, /tray helper is not running/);
        await report("shop", "blocked");
        await seeIcon("1");
        await beckon.stop();
        await seeIcon("none");
      },
    );

    it("says why the helper cannot run", async () => {
      const beckon = new Beckon({ DISPLAY: "none" }).configure({ tray: "systray2" });
      await beckon.start([]);
      await seeInLog(beckon, /tray helper is not running .*cannot open display/);
    });

    it("shows the icon in an old XEmbed tray through the helper, and only through D-Bus once a panel can take it", async () => {
      const { desktop, beckon, report, seeIcon } = await beckonOnDesktop({}, { panel: false });
      const oldTray = desktop.launch([
        "trayer",
        "--edge",
        "top",
        "--align",
        "left",
        "--height",
        "32",
        "--widthtype",
        "request",
      ]);
      await beckon.start([]);
      await report("shop", "blocked");
      await seeIcon("1");
      expect(await helpersOf(beckon)).toHaveLength(1);
      oldTray.kill();
      await desktop.panel.start();
      await eventually(async () => expect(await helpersOf(beckon)).toEqual([]));
      await eventually(async () => expect(await trayItems(desktop)).toHaveLength(1));
      await seeIcon("1");
    });

    it("never runs a traybin of the folder that it is started in, and replaces a damaged copy of the helper", async () => {
      const { beckon, seeIcon } = await beckonOnDesktop({ tray: "systray2" });
      fs.chmodSync(
        beckon.write("traybin/tray_linux_release", '#!/bin/sh\ntouch "$HOME/ran"\n'),
        0o755,
      );
      beckon.write(".beckon/helpers/2.1.4/tray_linux_release", "cut short");
      await beckon.start([]);
      await seeIcon("idle");
      expect(fs.existsSync(join(beckon.home, "ran"))).toBe(false);
    });
  },
);
