// The menu-bar process, unchanged, against GNUstep's AppKit. objc.m says what is stood in for.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { parseKey } from "../../../src/config/key.ts";
import { frontIsSameSince } from "../../../src/platform/macos/front-app.ts";
import { macosKey } from "../../../src/shortcut/macos.ts";
import { selfCommand } from "../../../src/system/self.ts";
import { startAppKit } from "../../../src/tray/appkit/backend.ts";
import { Cover } from "../../../src/tray/appkit/cover.ts";
import { faceOf } from "../../../src/tray/face.ts";
import { menuOf } from "../../../src/tray/menu.ts";
import { isEnabled } from "../../../src/tray/menu-entry.ts";
import { DESKTOP_PROGRAMS, startDesktop } from "../../support/desktop.ts";
import { describeWith } from "../../support/needs.ts";
import { aView, many } from "../../tray/view.ts";
import { buildAppKit } from "./stand-ins.ts";

const ROOT = join(import.meta.dirname, "../../..");
const ITEM = { x: 232, y: 14 };
const PROGRAMS = {
  ...DESKTOP_PROGRAMS,
  gcc: "gobjc",
  "gnustep-config": "libgnustep-gui-dev",
  import: "imagemagick",
};

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

describeWith(PROGRAMS, "the macOS menu-bar item under GNUstep", () => {
  let desktop;
  let withAppKit;
  let stateFile;

  beforeAll(async () => {
    desktop = await startDesktop({ screen: "900x600" });
    stateFile = join(desktop.folder, "menu.json");
    withAppKit = [
      "env",
      `DISPLAY=${desktop.env.DISPLAY}`,
      `LD_PRELOAD=${buildAppKit(desktop.folder)}`,
      `BECKON_TEST_MENU_STATE=${stateFile}`,
      `GNUSTEP_CONFIG_FILE=${gnustepSettings(desktop.folder)}`,
    ];
  });
  afterAll(() => desktop?.stop());

  const state = () => JSON.parse(fs.readFileSync(stateFile, "utf8"));
  const pointAt = ({ x, y }) => desktop.run("xdotool", "mousemove", `${x}`, `${y}`, "sleep", "0.3");
  // The button is pressed on the item and released on a line, which both AppKits take as a click.
  const click = (point) => pointAt(point).then(() => desktop.run("xdotool", "mouseup", "1"));
  const line = (pattern, menu = state().menu) => menu.find(({ label }) => pattern.test(label));

  async function openMenu() {
    await pointAt(ITEM);
    await desktop.run("xdotool", "mousedown", "1");
    await eventually(() => expect(state().isOpen).toBe(true));
  }

  /** For looking at: BECKON_TEST_SCREENSHOTS names a folder. */
  async function screenshot(name) {
    const folder = process.env.BECKON_TEST_SCREENSHOTS;
    if (folder) await desktop.run("import", "-window", "root", join(folder, `${name}.png`));
  }

  function started(sessions, command = [...withAppKit, ...selfCommand()]) {
    fs.rmSync(stateFile, { force: true });
    const events = { onCommand: vi.fn(), onStatus: vi.fn(), useFallback: vi.fn() };
    const first = { face: faceOf(aView(sessions)), menu: menuOf(aView(sessions), 0) };
    const tray = startAppKit({ home: desktop.home, ...first, ...events }, command);
    onTestFinished(tray.stop);
    function show(next) {
      tray.setFace(faceOf(aView(next)));
      tray.setMenu(menuOf(aView(next), 0));
    }
    return { tray, show, ...events };
  }

  function expectMenuOf(sessions) {
    const outline = (entry) =>
      entry.label
        ? {
            label: entry.label,
            enabled: isEnabled(entry),
            checked: entry.checked ?? false,
            hasPicture: Boolean(entry.dot),
            children: (entry.children ?? []).map(outline),
          }
        : { label: "" };
    const expected = menuOf(aView(sessions), 0).map(outline);
    return eventually(() => expect(state().menu).toMatchObject(expected));
  }

  it("finds every method of our table in the runtime, and notices a wrong one", async () => {
    const script = `import { mismatches } from ${JSON.stringify(`${ROOT}/src/tray/appkit/objc.ts`)};
      const wrong = { "setTitel:": ["NSMenuItem", "void", "object"], "setSize:": ["NSImage", "void", "double"] };
      console.log(JSON.stringify([mismatches(), mismatches(wrong)]));`;
    expect(JSON.parse(await desktop.run(...withAppKit, process.execPath, "-e", script))).toEqual([
      [],
      ["NSMenuItem has no setTitel:", expect.stringMatching(/^NSImage setSize: is .*=dd\}/)],
    ]);
  });

  it("shows a template picture, the count, a tooltip and the menu, through any change", async () => {
    const { show, onStatus } = started(many(12));
    await expectMenuOf(many(12));
    expect(onStatus).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ ok: true }));
    expect(state()).toMatchObject({ title: "12", isTemplate: true, points: 18, policy: 1 });
    expect(state().tooltip).toMatch(/^12 agents need attention\n100 shop/);
    const named = many(2).map((session) => ({ ...session, name: 'é 日本 😀 %@ "a_b" & <c>' }));
    for (const sessions of [many(80), many(80).reverse(), named, many(3).slice(1), []]) {
      show(sessions);
      await expectMenuOf(sessions);
    }
    expect(state()).toMatchObject({ title: "", isTemplate: true });
  });

  it("takes the global key that was asked for before it ran, hears it, and gives it back", async () => {
    const listener = { onPress: vi.fn(), onHeld: vi.fn(), onWaiting: vi.fn(), onFailure: vi.fn() };
    const release = macosKey.grab(parseKey("Ctrl+Option+N"), listener);
    onTestFinished(release);
    started(many(1));
    await eventually(() => expect(state()).toMatchObject({ keyCode: 45, keyModifiers: 6144 }));
    fs.writeFileSync(`${stateFile}.key`, "");
    await eventually(() => expect(listener.onPress).toHaveBeenCalledOnce());
    expect(listener.onHeld).toHaveBeenCalledOnce();
    await release();
    await eventually(() => expect(state().keyCode).toBe(-1));
  });

  it("changes the menu while it is open, and takes a click to the row that is there now", async () => {
    const { show, onCommand } = started(many(2));
    await expectMenuOf(many(2));
    await screenshot("item");
    await openMenu();
    await screenshot("open");
    show(many(4).reverse());
    await expectMenuOf(many(4).reverse());
    expect(state()).toMatchObject({ isOpen: true, title: "4" });
    const entries = menuOf(aView(many(4).reverse()), 0);
    const row = () => state().menu[entries.findIndex(({ command }) => command?.id === "row-103")];
    await pointAt(row());
    await screenshot("changed");
    await click(row());
    await eventually(() =>
      expect(onCommand.mock.calls).toEqual([[{ kind: "focus", id: "row-103" }]]),
    );
  });

  it("tells when another application comes to the front, and when it is covered", async () => {
    const covered = vi.spyOn(Cover.prototype, "set");
    onTestFinished(() => covered.mockRestore());
    const { tray } = started([]);
    await eventually(() => expect(covered).toHaveBeenLastCalledWith(false));
    fs.writeFileSync(`${stateFile}.cover`, "");
    await eventually(() => expect(covered).toHaveBeenLastCalledWith(true));

    await eventually(() => expect(frontIsSameSince(performance.now())).toBe(true));
    const before = performance.now();
    fs.writeFileSync(`${stateFile}.front`, "");
    await eventually(() => expect(frontIsSameSince(before)).toBe(false));
    await tray.stop();
    expect(frontIsSameSince(Number.POSITIVE_INFINITY)).toBe(false);
  });

  it("takes a click in a submenu", async () => {
    const { onCommand } = started(many(1));
    await expectMenuOf(many(1));
    await openMenu();
    await pointAt(line(/^More/));
    await pointAt(line(/^Pause/, line(/^More/).children));
    await screenshot("submenu");
    await click(line(/^Notifications/, line(/^More/).children));
    await eventually(() =>
      expect(onCommand).toHaveBeenCalledWith(
        expect.objectContaining({ kind: "switch", name: "notifications" }),
      ),
    );
  });

  it("comes back after a crash with the present count, and ends at a stop", async () => {
    const { tray, show, onStatus, useFallback } = started(many(1));
    await expectMenuOf(many(1));
    process.kill(state().pid, "SIGKILL");
    show(many(2));
    await expectMenuOf(many(2));
    expect(onStatus.mock.calls.map(([{ ok }]) => ok)).toEqual([true, false, true]);
    expect(useFallback).not.toHaveBeenCalledWith(true);
    await tray.stop();
    expect(() => process.kill(state().pid, 0)).toThrow();
  });

  it("says why and asks for the fallback where there is no AppKit", async () => {
    const { onStatus, useFallback } = started([], selfCommand());
    await eventually(() => expect(useFallback).toHaveBeenCalledWith(true));
    expect(onStatus).toHaveBeenLastCalledWith(
      expect.objectContaining({ ok: false, detail: expect.stringContaining("libSystem") }),
    );
  });

  it("starts from a single-file build", async () => {
    const target = `linux-${process.arch}`;
    execFileSync(process.execPath, [
      join(ROOT, "scripts/build.ts"),
      "--out",
      desktop.folder,
      target,
    ]);
    const { onCommand } = started(many(1), [
      ...withAppKit,
      join(desktop.folder, `beckon-${target}`),
    ]);
    await expectMenuOf(many(1));
    await openMenu();
    await click(line(/^Quit/));
    await eventually(() => expect(onCommand).toHaveBeenCalledWith({ kind: "quit" }));
  });
});

/** GNUstep finds the home folder in the password file, so its own folders are named outright. */
function gnustepSettings(folder) {
  const file = join(folder, "GNUstep.conf");
  const system = fs.readFileSync("/etc/GNUstep/GNUstep.conf", "utf8");
  const own = system.replace(/^(GNUSTEP_USER_\w+)=/gm, `$1=${folder}/`);
  fs.writeFileSync(file, own, { mode: 0o600 });
  return file;
}
