// KDE Plasma on Wayland, with its default panel.
import { expect, it } from "vitest";
import { seeShortcut } from "../support/shortcut.ts";
import { overhear, startScene } from "./support/scene.ts";
import {
  click,
  clickText,
  hand,
  run,
  saveScreenshot,
  seeIcon,
  seeText,
  soon,
  textIn,
} from "./support/screen.ts";

const PANEL = { x: 900, y: 756, width: 380, height: 32 };
const POPUPS = { x: 760, y: 250, width: 520, height: 510, ink: "dark" };
const ICON_SPACING = 29;
const RIGHT = 3;

const KONSOLE = ["konsole", "-e"];

it("keeps an expired notification in the history only while it is true", async () => {
  const { beckon, report } = await startScene({ notifications: true });
  const seeGone = (words) => soon(async () => expect(await textIn(POPUPS)).not.toContain(words));
  // Plasma keeps only the notifications of an application that it knows.
  expect(await beckon.run("install", "claude", "--yes")).toMatchObject({ code: 0 });
  await report("orchard", "asking");
  await seeText("orchard", POPUPS);
  await seeGone("orchard");

  // The history's bell appears on the left of Beckon's icon.
  const { x, y } = await seeIcon(PANEL);
  await click({ x: x - ICON_SPACING, y });
  await seeText("orchard", POPUPS);
  await saveScreenshot("plasma-history");
  await report("orchard", "working");
  await seeGone("orchard");
});

it("goes to Konsole's window by a row and by a middle click", async () => {
  const { open, report, seeKeyboardIn } = await startScene();
  await open("orchard", KONSOLE);
  await open("harbour", KONSOLE);
  await open("other", ["foot"]);
  await report("orchard", "asking");
  await report("harbour", "working");
  await click(await seeIcon(PANEL), RIGHT);
  await seeText("harbour", POPUPS);
  await saveScreenshot("plasma-menu");
  await clickText("harbour", POPUPS);
  await seeKeyboardIn("harbour");
  await click(await seeIcon(PANEL), 2);
  await seeKeyboardIn("orchard");
});

it("goes to the next agent by its key, leaves Plasma's own alone, and gives its key back", async () => {
  const { beckon, open, report, seeKeyboardIn } = await startScene({ shortcut: "Alt+F4" });
  const service = ["-d", "org.kde.kglobalaccel", "-o", "/kglobalaccel"];
  const method = ["-m", "org.kde.KGlobalAccel.allActionsForComponent", "['beckon', '', '', '']"];
  const actions = () => run("gdbus", "call", "-e", ...service, ...method);
  await seeShortcut(beckon, "Alt+F4 is taken");
  beckon.configure({ presence: false, notifications: false, shortcut: "Ctrl+Alt+B" });
  await seeShortcut(beckon, "Ctrl+Alt+B goes to");
  await open("orchard", ["foot"]);
  await open("other", ["foot"]);
  await report("orchard", "asking");
  await hand("key", "ctrl+alt+b");
  await seeKeyboardIn("orchard");

  await beckon.stop();
  expect(await actions()).toContain("Ctrl+Alt+B");
  expect(await beckon.run("uninstall", "--yes")).toMatchObject({ code: 0 });
  expect(await actions()).not.toContain("beckon");
});

it("goes to Konsole's tab by a click on the notification", async () => {
  const scene = await startScene({ notifications: true });
  await scene.open("orchard", KONSOLE);
  // With no -e, a new tab runs the shell.
  await hand("key", "ctrl+shift+t");
  await soon(async () => expect(await scene.readerOfKey()).toBe("nobody"));
  await scene.open("other", ["foot"]);
  await scene.report("orchard", "asking");
  await seeText("orchard", POPUPS);
  await saveScreenshot("plasma-notification");
  await clickText("orchard", POPUPS);
  await scene.seeKeyboardIn("orchard");
});

it("does not count the session being typed in, and loads no script meanwhile", async () => {
  const scene = await startScene({ presence: true });
  await scene.open("orchard", KONSOLE);
  await scene.open("other", ["foot"]);
  await scene.report("orchard", "asking");
  await scene.seeCountStay(1);

  const overheard = await overhear("loadScript");
  await Bun.sleep(8000);
  // The script that tells the front window is renewed once a minute.
  const loads = overheard().match(/member=loadScript/g) ?? [];
  expect(loads.length).toBeLessThanOrEqual(1);

  await hand("key", "alt+Tab");
  await scene.seeKeyboardIn("orchard");
  await scene.seeCount(0);
});
