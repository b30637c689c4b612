// GNOME as Fedora and Debian ship it, with no tray. The tests follow one user from the install on.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { seeShortcut } from "../support/shortcut.ts";
import {
  BANNER,
  enabledExtensions,
  install,
  MENU,
  OTHER_PROGRAM,
  PANEL,
  PTYXIS,
  pointerShape,
  seeInNotificationList,
  seePointerRest,
  tabBeside,
  untilNotified,
  WINDOW,
} from "./support/gnome.ts";
import { startScene } from "./support/scene.ts";
import {
  click,
  clickText,
  hand,
  run,
  saveScreenshot,
  seeIcon,
  seeNoCount,
  seeText,
  soon,
} from "./support/screen.ts";

const EXTENSION = join(process.env.HOME, ".local/share/gnome-shell/extensions/beckon@beckon-tray");
/**
 * The Shell reads a new application's entry 5 s after it is written, and tells nobody. Until then a
 * click on that application's notification brings no token.
 */
const APPLICATION_KNOWN_MS = 8000;

describe("before the next login", () => {
  beforeAll(() => run("log-in"));

  it("says why there is no icon, before and after the install", async () => {
    const before = await startScene();
    await soon(() => expect(before.log()).toMatch(/GNOME has no tray.*Run `beckon install`/));
    expect(before.log().match(/no tray/g)).toHaveLength(1);
    await before.beckon.stop();

    expect(await install()).toContain("Log out and in again");
    expect(await enabledExtensions()).toContain("beckon@beckon-tray");
    const after = await startScene();
    await soon(() => expect(after.log()).toMatch(/GNOME has no tray.*Log out and in again/));
    await Bun.sleep(APPLICATION_KNOWN_MS);
  });

  it("takes a click on the notification to GNOME Terminal's window and tab", async () => {
    const { open, report, seeKeyboardIn, variablesOf } = await startScene({ notifications: true });
    const resting = await pointerShape();
    await open("orchard", WINDOW);
    await open("neighbour", tabBeside(variablesOf("orchard")));
    await open("harbour", WINDOW);
    await open("other", OTHER_PROGRAM);
    await report("orchard", "asking");
    await clickText("orchard", BANNER);
    await seeKeyboardIn("orchard");
    await seePointerRest(resting);
  });

  it("leaves no token over when the click has to attach a tmux session", async () => {
    const { beckon, open } = await startScene({ notifications: true });
    const resting = await pointerShape();
    const tmux = (...words) => run("tmux", "-L", "detached", ...words);
    const pid = Number(await tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", "cat"));
    onTestFinished(() => tmux("kill-server"));
    await open("other", WINDOW);
    await beckon.post("/hooks/custom", { session: "1", name: "orchard", state: "blocked", pid });
    await clickText("orchard", BANNER);
    await soon(async () => expect(await tmux("list-clients")).not.toBe(""));
    await seePointerRest(resting);
    await soon(async () => {
      await hand("key", "comma");
      expect(await tmux("capture-pane", "-p")).toContain(",");
    });
  });

  it("takes it to Ptyxis", async () => {
    const { open, report, seeKeyboardIn } = await startScene({ notifications: true });
    const resting = await pointerShape();
    await open("orchard", PTYXIS);
    await open("other", OTHER_PROGRAM);
    await report("orchard", "asking");
    await clickText("orchard", BANNER);
    await seeKeyboardIn("orchard");
    await seePointerRest(resting);
  });

  it("leaves pointer and keyboard alone where it can raise nothing, and says why", async () => {
    const { open, report, seeKeyboardIn } = await startScene({ notifications: true });
    const resting = await pointerShape();
    await open("orchard", OTHER_PROGRAM);
    await open("other", WINDOW);
    await report("orchard", "asking");
    await untilNotified("GNOME lets only", () => clickText("orchard", BANNER));
    await seePointerRest(resting);
    await seeKeyboardIn("other");
    await seeInNotificationList("GNOME lets only");
  });
});

describe("with the extension", () => {
  beforeAll(() => run("log-in"));

  it("shows the count, and goes to a tab by a row, a middle click and a command", async () => {
    const { beckon, open, report, seeKeyboardIn, variablesOf } = await startScene();
    await open("orchard", WINDOW);
    await open("harbour", tabBeside(variablesOf("orchard")));
    await open("meadow", OTHER_PROGRAM);
    await report("orchard", "asking");
    await report("harbour", "working");
    await report("meadow", "done");
    await click(await seeIcon(PANEL));
    await seeText("harbour", MENU);
    await saveScreenshot("gnome-stock-menu");
    await clickText("harbour", MENU);
    await seeKeyboardIn("harbour");

    expect(await beckon.run("focus", "meadow")).toMatchObject({ code: 0 });
    await seeKeyboardIn("meadow");
    await click(await seeIcon(PANEL), 2);
    await seeKeyboardIn("orchard");
  });

  it("goes to the next agent by its key, leaves GNOME's own alone, and frees a killed Beckon's", async () => {
    const { beckon, open, report, seeKeyboardIn } = await startScene({ shortcut: "Alt+F4" });
    await seeShortcut(beckon, "Alt+F4 is taken");
    beckon.configure({ presence: false, notifications: false, shortcut: "Ctrl+Alt+B" });
    await seeShortcut(beckon, "Ctrl+Alt+B goes to");
    await beckon.stop("SIGKILL");
    await beckon.start([]);
    await seeShortcut(beckon, "Ctrl+Alt+B goes to");
    await open("orchard", OTHER_PROGRAM);
    await open("other", OTHER_PROGRAM);
    await report("orchard", "asking");
    await hand("key", "ctrl+alt+b");
    await seeKeyboardIn("orchard");
  });

  it("turns to a submenu, follows a change there, and carries out a click", async () => {
    const { report, sessionNamed } = await startScene();
    await report("orchard", "asking");
    await click(await seeIcon(PANEL));
    await clickText("Manage", MENU);
    await report("harbour", "asking");
    await clickText("harbour", MENU);
    await seeText("Snooze", MENU);
    await saveScreenshot("gnome-stock-submenu");
    await clickText("Mute", MENU);
    await soon(async () => expect(await sessionNamed("harbour")).toMatchObject({ muted: true }));
    expect(await sessionNamed("orchard")).toMatchObject({ muted: false });
  });

  it("scrolls a menu that is taller than the screen", async () => {
    const { beckon, report } = await startScene();
    for (let count = 0; count < 20; count++) await report(`orchard ${count}`, "asking");
    await click(await seeIcon(PANEL));
    await seeText("orchard 9", MENU);
    await saveScreenshot("gnome-stock-long-menu");
    await hand("mousemove", 1100, 400, "click", "--repeat", 30, "--delay", 30, 5);
    await clickText("Quit", MENU);
    expect(await beckon.process.exited).toBe(0);
  });

  it("takes a notification's click to any terminal, and leaves no busy pointer", async () => {
    const { open, report, seeKeyboardIn } = await startScene({ notifications: true });
    const resting = await pointerShape();
    await open("orchard", OTHER_PROGRAM);
    await open("other", WINDOW);
    await report("orchard", "asking");
    await seeText("orchard", BANNER);
    await saveScreenshot("gnome-stock-notification");
    await clickText("orchard", BANNER);
    await seeKeyboardIn("orchard");
    await seePointerRest(resting);

    await report("orchard", "working");
    await report("harbour", "asking");
    await untilNotified("never told", () => clickText("harbour", BANNER));
    await seePointerRest(resting);
    await seeKeyboardIn("orchard");
    await seeInNotificationList("never told");
  });

  it("tells apart windows of Ptyxis that have one title", async () => {
    const { beckon, open, report, seeKeyboardIn } = await startScene();
    const names = ["orchard", "harbour", "meadow"];
    for (const name of names) await open(name, PTYXIS, "same");
    for (const name of names) {
      await report(name, "asking");
      expect(await beckon.run("focus", name)).toMatchObject({ code: 0, stderr: "" });
      await seeKeyboardIn(name);
    }
  });

  it("does not count the session that is being looked at", async () => {
    const scene = await startScene({ presence: true });
    await scene.open("orchard", WINDOW);
    await scene.open("other", OTHER_PROGRAM);
    await scene.report("orchard", "asking");
    await scene.seeCountStay(1);
    await hand("key", "alt+Tab");
    await scene.seeCount(0);
  });

  it("lists windows only to Beckon, and gives the titles only of terminals", async () => {
    const { launch, open } = await startScene();
    await open("orchard", WINDOW, "a terminal's title");
    launch(
      "gjs",
      "-c",
      `imports.gi.versions.Gtk = "4.0";
      const { Gtk, GLib } = imports.gi;
      Gtk.init();
      new Gtk.Window({ title: "a private letter" }).present();
      new GLib.MainLoop(null, false).run();`,
    );
    const name = "dev.beckon.Shell1";
    await expect(
      run(
        "gdbus",
        "call",
        "-e",
        "-d",
        name,
        "-o",
        "/dev/beckon/Shell1",
        "-m",
        `${name}.ListWindows`,
      ),
    ).rejects.toThrow("AccessDenied");
    const { gnome } = await import("../../src/terminals/desktops/gnome.ts");
    await soon(async () => {
      const titles = (await gnome.windows()).map(({ title }) => title);
      expect(titles.sort()).toEqual(["", "a terminal's title"]);
    });
  });

  it("drops the icon of a killed Beckon, and brings it back after being switched off", async () => {
    const { beckon, report } = await startScene();
    await report("orchard", "asking");
    await seeIcon(PANEL);
    // The Shell does this to every extension while the screen is locked.
    await run("gsettings", "set", "org.gnome.shell", "disable-user-extensions", "true");
    await seeNoCount(PANEL);
    await run("gsettings", "set", "org.gnome.shell", "disable-user-extensions", "false");
    await seeIcon(PANEL);
    await beckon.stop("SIGKILL");
    await seeNoCount(PANEL);
  });

  it("is removed by uninstall, having logged no error in the Shell", async () => {
    const { beckon, report } = await startScene();
    await report("orchard", "asking");
    await seeIcon(PANEL);
    expect(await beckon.run("uninstall", "--yes")).toMatchObject({ code: 0 });
    await seeNoCount(PANEL);
    expect(existsSync(EXTENSION)).toBe(false);
    expect(await enabledExtensions()).not.toContain("beckon");
    const log = await Bun.file(join(process.env.DESKTOP_DIR, "gnome-shell.log")).text();
    expect(log).not.toContain("beckon@beckon-tray");
  });
});
