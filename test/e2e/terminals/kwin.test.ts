import * as fs from "node:fs";
import { expect, it, vi } from "vitest";
import { diagnose } from "../../../src/terminals/diagnose.ts";
import { readTitle } from "../../../src/terminals/title.ts";
import { eventually } from "../../support/beckon.ts";
import { DESKTOP_PROGRAMS } from "../../support/desktop.ts";
import { describeWith } from "../../support/needs.ts";
import { table } from "../../terminals/real.ts";
import { reachesPane, useX11 } from "./scene.ts";

// KWin runs the same scripts under X11 as under Wayland, and only under X11 can another program
// check on them.
describeWith(
  { ...DESKTOP_PROGRAMS, kwin_x11: "kwin-x11", xterm: "xterm" },
  "KWin's scripts",
  () => {
    const x = useX11();

    it("raise the agent's window, tell which is looked at, and leave nothing behind", async () => {
      await x.desktop.windowManager.stop();
      x.desktop.launch(["kwin_x11"], { KWIN_COMPOSE: "N" });
      vi.stubEnv("WAYLAND_DISPLAY", "wayland-0");
      vi.stubEnv("XDG_CURRENT_DESKTOP", "KDE");
      await eventually(
        async () =>
          expect(await diagnose()).toMatchObject([
            { ok: true, detail: expect.stringContaining("KDE") },
          ]),
        60_000,
      );
      const title = `"); throw 1; //`;
      const places = [await x.xterm(title), await x.xterm("other")];
      await x.looksAt(places, 1);
      await reachesPane(places[0]);
      expect(await x.active()).toBe(places[0].env.WINDOWID);
      await x.looksAt(places, 0);
      expect(await Promise.all(places.map((place) => readTitle(place, table)))).toEqual([
        title,
        "other",
      ]);
      expect(fs.readdirSync(x.desktop.folder).filter((name) => name.endsWith(".js"))).toEqual([]);
    });
  },
);
