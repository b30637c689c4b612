import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { doNotDisturb } from "../../src/notify/do-not-disturb.ts";
import { startNotifier } from "../../src/notify/notifier.ts";
import { eventually, tempFolder } from "../support/beckon.ts";
import { type Desktop, PANEL_PROGRAMS, startDesktop } from "../support/desktop.ts";
import { notificationsOnScreen, overhear } from "../support/desktop-eyes.ts";
import { describeWith } from "../support/needs.ts";

const notice = (title, body = "214 shop") => ({ title, body, urgent: true });

describeWith(PANEL_PROGRAMS, "notifications in dunst", () => {
  let desktop: Desktop;
  beforeAll(async () => {
    desktop = await startDesktop({ panel: true });
    Object.assign(process.env, desktop.env);
  });
  afterAll(() => desktop?.stop());

  const onScreen = (count) =>
    eventually(async () => expect(await notificationsOnScreen(desktop)).toBe(count));
  const click = () =>
    desktop.run("xdotool", "mousemove", "1150", "70", "sleep", "0.1", "click", "1");

  function started(backend) {
    const [log, onClick] = [vi.fn(), vi.fn()];
    const notifier = startNotifier({ backend: () => backend, home: tempFolder(), log, onClick });
    onTestFinished(notifier.stop);
    return { notifier, log, onClick };
  }

  async function foreign() {
    await desktop.run("notify-send", "--expire-time=0", "Another program");
    onTestFinished(() => desktop.run("dunstctl", "close-all"));
  }

  it("keeps the sessions apart for GNOME, which shows a line break as a space", async () => {
    vi.stubEnv("XDG_CURRENT_DESKTOP", "GNOME");
    onTestFinished(() => vi.unstubAllEnvs());
    const { notifier } = started("dbus");
    const sent = await overhear(desktop, "Notify");
    await notifier.show(notice("2 agents need attention", "214 shop\n305 api"));
    await eventually(() => expect(sent.at(-1)?.[4]).toBe("214 shop | 305 api"));
  });

  describe.each(["dbus", "node-notifier"])("through %s", (backend) => {
    it("replaces a notice with the next, and withdraws it", async () => {
      const { notifier, log } = started(backend);
      const sent = await overhear(desktop, "Notify");
      await Promise.all(["one", "two", "three"].map((title) => notifier.show(notice(title))));
      await eventually(() => expect(sent.at(-1)?.[3]).toBe("three"));
      await onScreen(1);
      await notifier.withdraw();
      await onScreen(0);
      expect(log).not.toHaveBeenCalled();
      expect(await notifier.health()).toMatchObject({ part: "notifications", ok: true });
    });

    it("reports a real click, and leaves nothing behind when stopped", async () => {
      const { notifier, onClick } = started(backend);
      await notifier.show(notice("one"));
      await eventually(async () => {
        await click();
        expect(onClick).toHaveBeenCalled();
      });
      await notifier.show(notice("two"));
      await onScreen(1);
      await notifier.stop();
      await onScreen(0);
    });

    it("shows a name as it is written", async () => {
      const { notifier } = started(backend);
      await notifier.show(
        notice("-u <b>'$(id)'\0\x1b[1m", '--help "a_b" Vec<T> &amp; C:\\new\n#(id) `id`'),
      );
      await onScreen(1);
      await desktop.run("dunstctl", "close");
      const [latest] = JSON.parse(await desktop.run("dunstctl", "history")).data[0];
      expect(latest.summary.data).toBe("-u <b>'$(id)' [1m");
      // The body is markup, in which these entities stand for the characters.
      expect(latest.body.data).toBe('--help "a_b" Vec&lt;T&gt; &amp;amp; C:\\new\n#(id) `id`');
    });

    it("says that the server is gone, and works again once it is back", async () => {
      const { notifier, log } = started(backend);
      await desktop.notifications.stop();
      await notifier.show(notice("secret title", "secret body"));
      await eventually(() =>
        expect(log).toHaveBeenCalledWith(expect.stringContaining("A notification failed")),
      );
      expect(log.mock.calls.join()).not.toContain("secret");
      expect(await notifier.health()).toMatchObject({ ok: false, remedy: expect.any(String) });
      await desktop.notifications.start();
      await notifier.show(notice("back"));
      await onScreen(1);
      expect((await notifier.health()).ok).toBe(true);
    });
  });

  it("never replaces another program's notification that has its old id from a new server", async () => {
    const { notifier } = started("dbus");
    await desktop.notifications.restart();
    await notifier.show(notice("one"));
    await desktop.notifications.restart();
    await foreign();
    await notifier.show(notice("two"));
    await onScreen(2);
  });

  it("takes no click on another program's notification for its own", async () => {
    const { notifier, onClick } = started("dbus");
    await notifier.health();
    const invoked = await overhear(desktop, "ActionInvoked");
    desktop.launch(["notify-send", "--action=default=Open", "Another program"]);
    await onScreen(1);
    await desktop.run("dunstctl", "action");
    await eventually(() => expect(invoked).toHaveLength(1));
    await notifier.health();
    expect(onClick).not.toHaveBeenCalled();
  });

  it("reads Do Not Disturb", async () => {
    expect(await doNotDisturb()).toBe(false);
    await desktop.run("dunstctl", "set-paused", "true");
    expect(await doNotDisturb()).toBe(true);
    await desktop.notifications.stop();
    expect(await doNotDisturb()).toBe(false);
    await desktop.notifications.start();
  });
});
