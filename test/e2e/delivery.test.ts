import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually } from "../support/beckon.ts";
import { PANEL_PROGRAMS } from "../support/desktop.ts";
import { beckonOnDesktop } from "../support/desktop-beckon.ts";
import { notificationsOnScreen } from "../support/desktop-eyes.ts";
import { describeWith } from "../support/needs.ts";

describeWith(PANEL_PROGRAMS, "a notification that meets a hung server", () => {
  it("is shown once the server answers again", async () => {
    const { desktop, beckon, report } = await beckonOnDesktop({ notifier: "dbus" });
    await beckon.start();
    const bus = ["--session", "--print-reply", "--dest=org.freedesktop.DBus", "/"];
    const question = "org.freedesktop.DBus.GetConnectionUnixProcessID";
    const server = "string:org.freedesktop.Notifications";
    const pid = Number(/\d+$/.exec(await desktop.run("dbus-send", ...bus, question, server)));
    process.kill(pid, "SIGSTOP");
    await report("shop", "blocked");
    const log = () => fs.readFileSync(join(beckon.env.BECKON_HOME, "beckon.log"), "utf8");
    await eventually(() => expect(log()).toContain("A notification failed"), 40_000);
    process.kill(pid, "SIGCONT");
    await eventually(async () => expect(await notificationsOnScreen(desktop)).toBe(1), 30_000);
  }, 120_000);
});
