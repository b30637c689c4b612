import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { eventually } from "../support/beckon.ts";
import { PANEL_PROGRAMS } from "../support/desktop.ts";
import { beckonOnDesktop } from "../support/desktop-beckon.ts";
import {
  clickItem,
  itemProperty,
  notificationsOnScreen,
  openMenu,
  overhear,
  readMenu,
} from "../support/desktop-eyes.ts";
import { describeWith } from "../support/needs.ts";

/** A terminal that shows the last of several tmux windows, each with a process that stands for an agent. */
async function agentsInTmux(desktop, names) {
  const command = ["tmux", "-S", join(desktop.folder, "tmux"), "-f", "/dev/null"];
  const tmux = (...args) => desktop.run(...command, ...args);
  // In the foreground, so that the panes descend from this test.
  desktop.launch([...command, "-D"]);
  await eventually(() => tmux("-N", "new-session", "-d", "sleep 600"));
  const pids = {};
  for (const name of names)
    pids[name] = Number(
      await tmux("new-window", "-c", "/", "-n", name, "-P", "-F", "#{pane_pid}", "exec sleep 600"),
    );
  desktop.launch(["xterm", "-e", ...command, "attach"]);
  await eventually(async () => expect(await tmux("list-clients")).not.toBe(""));
  return {
    pids,
    seePane: (name) =>
      eventually(async () => expect(await tmux("display", "-p", "#{window_name}")).toBe(name)),
  };
}

describeWith({ ...PANEL_PROGRAMS, tmux: "tmux", xterm: "xterm" }, "Beckon in a desktop", () => {
  describe.each([
    ["dbus", "dbus"],
    ["systray2", "node-notifier"],
  ])("with the %s tray and %s notifications", (tray, notifier) => {
    it("turns five blocks into badge 5 and one notification, keeps quiet at a repeat, and goes to the pane at a click", async () => {
      const { desktop, beckon, report, seeIcon, seeInMenu } = await beckonOnDesktop({
        tray,
        notifier,
      });
      const names = ["shop", "api", "docs", "site", "infra"];
      const { pids, seePane } = await agentsInTmux(desktop, names);
      const set = (name, state) => report(name, state, { pid: pids[name] });
      const sent = await overhear(desktop, "Notify");
      await beckon.start([]);
      await seeIcon("idle");
      for (const name of names) await set(name, "working");
      await seeIcon("working");

      for (const name of names) {
        await set(name, "blocked");
        await Bun.sleep(300);
      }
      await seeIcon("5");
      await eventually(async () => expect(await notificationsOnScreen(desktop)).toBe(1));
      expect(sent.map((call) => call[3])).toEqual(["5 agents need attention"]);

      await set("docs", "working");
      await seeIcon("4");
      await set("docs", "blocked");
      await seeIcon("5");
      // Longer than announcements ever gather.
      await Bun.sleep(6000);
      expect(sent).toHaveLength(1);

      await seeInMenu("5 agents need attention");
      await openMenu(desktop);
      await clickItem(desktop, "api ·");
      await seePane("api");
      await desktop.run("dunstctl", "action");
      await seePane("shop");

      for (const name of names) await set(name, "done");
      await seeIcon("unread-5");
      await eventually(async () => expect(await notificationsOnScreen(desktop)).toBe(0));
    });

    it("takes a click to the session whose label is shown when the list changes under the open menu", async () => {
      const { desktop, beckon, report, seeIcon, seeInMenu } = await beckonOnDesktop({
        tray,
        notifications: false,
      });
      const { pids, seePane } = await agentsInTmux(desktop, ["shop", "api", "docs"]);
      await beckon.start([]);
      await report("shop", "blocked", { pid: pids.shop });
      await report("api", "working", { pid: pids.api });
      await seeIcon("1");
      await seeInMenu("api ·");
      await openMenu(desktop);
      await report("shop", "working", { pid: pids.shop });
      await report("api", "blocked", { pid: pids.api });
      await eventually(async () => expect((await readMenu(desktop))[2].label).toContain("api ·"));
      await clickItem(desktop, "shop ·");
      await seePane("shop");
    });

    it("snoozes, switches and quits from the menu, and shows an odd name as text", async () => {
      const { desktop, beckon, report, seeIcon, seeInMenu } = await beckonOnDesktop({
        tray,
        notifications: false,
      });
      await beckon.start([]);
      await report("-a_b <b>&'$(id)' #(id)", "blocked");
      await seeIcon("1");
      await seeInMenu(`-a${tray === "dbus" ? "_" : "ˍ"}b <b>&'$(id)' #(id) ·`);

      await openMenu(desktop);
      await clickItem(desktop, "More", "Count on the icon");
      await seeIcon("idle");
      await openMenu(desktop);
      await clickItem(desktop, "Snooze for 20m", "<b>");
      await seeInMenu("snoozed, 20m left");
      expect((await beckon.snapshot()).attention).toBe(0);

      await openMenu(desktop);
      await clickItem(desktop, "Quit");
      expect(await beckon.process.exited).toBe(0);
      await seeIcon("none");
    });
  });

  it("has a tooltip, a middle click and a dock badge over D-Bus", async () => {
    const { desktop, beckon, report, seeIcon } = await beckonOnDesktop({ notifications: false });
    const { pids, seePane } = await agentsInTmux(desktop, ["shop", "api"]);
    const badges = await overhear(desktop, "Update");
    await beckon.start([]);
    await report("<shop>", "blocked", { pid: pids.shop });
    await seeIcon("1");
    expect((await itemProperty(desktop, "ToolTip")).slice(2)).toEqual([
      "1 agent needs attention",
      expect.stringContaining("&lt;shop&gt;"),
    ]);
    expect(badges).toEqual([
      ["application://beckon.desktop", { count: 1n, "count-visible": true }],
    ]);

    await desktop.run("xdotool", "mousemove", "16", "16", "click", "2");
    await seePane("shop");
    await beckon.stop();
    await eventually(() => expect(badges.at(-1)[1]).toEqual({ count: 0n, "count-visible": false }));
  });

  it("moves to another back end when the setting changes", async () => {
    const { beckon, report, seeIcon } = await beckonOnDesktop({ notifications: false });
    const details = async () =>
      (await (await beckon.request("/v1/health")).json()).health.map(({ detail }) => detail).join();
    await beckon.start([]);
    await report("shop", "blocked");
    await seeIcon("1");
    expect(await details()).not.toMatch(/systray2|notify-send/);
    beckon.configure({ tray: "systray2", notifier: "node-notifier", notifications: false });
    await eventually(async () => expect(await details()).toMatch(/systray2.*notify-send/));
    await report("api", "blocked");
    await seeIcon("2");
    beckon.configure({ notifications: false });
    await eventually(async () => expect(await details()).not.toMatch(/systray2|notify-send/));
    await report("docs", "blocked");
    await seeIcon("3");
  });

  it("opens the board at a left click", async () => {
    const { desktop, beckon, seeIcon } = await beckonOnDesktop();
    const opened = join(beckon.home, "opened");
    const browser = beckon.write("bin/xdg-open", `#!/bin/sh\necho "$1" > "$HOME/opened"\n`);
    await desktop.run("chmod", "+x", browser);
    beckon.env.PATH = `${join(beckon.home, "bin")}:${beckon.env.PATH}`;
    await beckon.start([]);
    await seeIcon("idle");
    expect((await readMenu(desktop)).map((item) => item.label)).toContain("Set up hooks…");
    await desktop.run("xdotool", "mousemove", "16", "16", "click", "1");
    await eventually(async () => expect(await Bun.file(opened).text()).toMatch(/\S/));
  });
});
