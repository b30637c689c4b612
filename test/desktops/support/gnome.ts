import { expect, vi } from "vitest";
import { aBeckon, overhear } from "./scene.ts";
import { hand, pixelsOf, run, seeText, soon } from "./screen.ts";

export const PANEL = { x: 900, y: 0, width: 380, height: 32 };
export const MENU = { x: 780, y: 34, width: 500, height: 766, ink: "light" };
export const BANNER = { x: 380, y: 36, width: 520, height: 130, ink: "light" };
const NOTIFICATION_LIST = { x: 200, y: 36, width: 520, height: 200, ink: "light" };

export const WINDOW = ["gnome-terminal", "--window", "--"];
/** GNOME Terminal opens a tab in the window of the shell whose variables it is given. */
export function tabBeside(variables) {
  const own = variables.filter((variable) => variable.startsWith("GNOME_TERMINAL_"));
  return ["env", ...own, "gnome-terminal", "--tab", "--active", "--"];
}
export const PTYXIS = ["ptyxis", "--new-window", "--"];
/** GNOME Terminal may raise itself while it has the keyboard, so tests put this in front. */
export const OTHER_PROGRAM = ["foot"];

export const APP_INDICATOR = "ubuntu-appindicators@ubuntu.com";

export const enabledExtensions = () =>
  run("gsettings", "get", "org.gnome.shell", "enabled-extensions");

/** As a user would: it writes the application's entry, and adds and enables the extension. */
export async function install() {
  const result = await aBeckon().run("install", "claude", "--yes");
  expect(result).toMatchObject({ code: 0 });
  return result.stdout;
}

/** The nested Shell draws the pointer into the picture. This corner shows only the wallpaper. */
export async function pointerShape() {
  await hand("mousemove", 20, 760, "sleep", 0.2, "mousemove", 22, 760, "sleep", 0.5);
  return Bun.hash(await pixelsOf({ x: 0, y: 740, width: 64, height: 60 }));
}

/** GNOME gives up on a token by itself after 15 s, so this waits for less. */
export function seePointerRest(resting) {
  return vi.waitFor(async () => expect(await pointerShape()).toBe(resting), { timeout: 10_000 });
}

/** Does something, and waits until a notification with these words has been sent. */
export async function untilNotified(words, action) {
  const overheard = await overhear("Notify");
  await action();
  await soon(() => expect(overheard()).toContain(words));
}

/** A banner that follows a click lasts 4 s. The list keeps it, however slow the machine is. */
export async function seeInNotificationList(words) {
  await hand("key", "super+v");
  await seeText(words, NOTIFICATION_LIST);
  await hand("key", "Escape");
}
