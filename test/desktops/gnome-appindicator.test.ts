// GNOME with the AppIndicator extension, as Ubuntu ships it.
import { beforeAll, describe, expect, it } from "vitest";
import {
  APP_INDICATOR,
  BANNER,
  enabledExtensions,
  install,
  MENU,
  OTHER_PROGRAM,
  PANEL,
  pointerShape,
  seeInNotificationList,
  seePointerRest,
  tabBeside,
  untilNotified,
  WINDOW,
} from "./support/gnome.ts";
import { startScene } from "./support/scene.ts";
import { click, clickText, run, saveScreenshot, seeIcon, seeText, soon } from "./support/screen.ts";

const setExtensions = (key, list) => run("gsettings", "set", "org.gnome.shell", key, list);

describe("without Beckon's extension", () => {
  beforeAll(async () => {
    await setExtensions("enabled-extensions", `['${APP_INDICATOR}']`);
    await run("log-in");
  });

  it("goes to GNOME Terminal's window and tab by a row and by a middle click", async () => {
    const { open, report, seeKeyboardIn, variablesOf } = await startScene();
    const resting = await pointerShape();
    await open("orchard", WINDOW);
    await open("neighbour", tabBeside(variablesOf("orchard")));
    await open("harbour", WINDOW);
    await open("other", OTHER_PROGRAM);
    await report("orchard", "asking");
    await report("harbour", "working");
    await click(await seeIcon(PANEL));
    await seeText("harbour", MENU);
    await saveScreenshot("gnome-appindicator-menu");
    await clickText("harbour", MENU);
    await seeKeyboardIn("harbour");

    await open("another", OTHER_PROGRAM);
    await click(await seeIcon(PANEL), 2);
    await seeKeyboardIn("orchard");
    await seePointerRest(resting);
  });

  it("leaves pointer and keyboard alone after a click that raises nothing", async () => {
    const { beckon, open, report, seeKeyboardIn } = await startScene();
    const resting = await pointerShape();
    await open("orchard", OTHER_PROGRAM);
    await report("orchard", "asking");
    await click(await seeIcon(PANEL));
    await seeText("Quit", MENU);
    await clickText("More", MENU);
    await clickText("until resumed", MENU);
    await soon(async () => expect((await beckon.snapshot()).paused).toBe(true));
    await seePointerRest(resting);
    await seeKeyboardIn("orchard");

    await untilNotified("GNOME lets only", async () => click(await seeIcon(PANEL), 2));
    await seePointerRest(resting);
    await seeKeyboardIn("orchard");
    await seeInNotificationList("GNOME lets only");
  });

  it("keeps the other extensions enabled when it installs its own", async () => {
    await install();
    expect(await enabledExtensions()).toBe(`['${APP_INDICATOR}', 'beckon@beckon-tray']\n`);
  });
});

describe("with Beckon's extension too", () => {
  beforeAll(() => run("log-in"));

  it("goes to any terminal by a row and by the notification", async () => {
    const { open, report, seeKeyboardIn } = await startScene({ notifications: true });
    const resting = await pointerShape();
    await open("orchard", OTHER_PROGRAM);
    await open("harbour", OTHER_PROGRAM);
    await open("other", WINDOW);
    await report("harbour", "working");
    await report("orchard", "asking");
    await seeText("orchard", BANNER);
    await saveScreenshot("gnome-appindicator-notification");
    await clickText("orchard", BANNER);
    await seeKeyboardIn("orchard");
    await click(await seeIcon(PANEL));
    await clickText("harbour", MENU);
    await seeKeyboardIn("harbour");
    await seePointerRest(resting);
  });

  it("shows one icon, whether the tray comes or goes", async () => {
    const { beckon, report } = await startScene();
    const seeOneIconBy = async (words) => {
      await soon(async () => expect((await beckon.run("doctor")).stdout).toContain(words));
      await seeIcon(PANEL);
    };
    await report("orchard", "asking");
    await seeOneIconBy("shown through D-Bus");
    await setExtensions("disabled-extensions", `['${APP_INDICATOR}']`);
    await seeOneIconBy("shown by Beckon's GNOME extension");
    await setExtensions("disabled-extensions", "[]");
    await seeOneIconBy("shown through D-Bus");
  });
});
