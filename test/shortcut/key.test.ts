import { expect, it } from "vitest";
import { parseKey } from "../../src/config/key.ts";
import { configSchema } from "../../src/config/schema.ts";
import { hyprlandKey, niriKey, swayKey } from "../../src/shortcut/by-hand.ts";

it.each([
  ["Ctrl+Alt+B", "Ctrl+Alt+B"],
  ["option + control + b", "Ctrl+Alt+B"],
  ["Cmd+Shift+7", "Shift+Super+7"],
  ["win+f12", "Super+F12"],
])("reads %s as %s", (written, text) => {
  expect(parseKey(written).text).toBe(text);
});

it.each([
  "",
  "B",
  "Shift+B",
  "Ctrl+",
  "Ctrl+Alt",
  "Ctrl+Ctrl+B",
  "Hyper+B",
  "Ctrl+F13",
  "Alt+é",
  1,
])("refuses %j, and says what a key looks like", (shortcut) => {
  const { error } = configSchema.safeParse({ shortcut });
  expect(error.issues).toMatchObject([{ message: expect.stringContaining('"Ctrl+Alt+B"') }]);
});

it("gives the line for each compositor that binds keys itself", () => {
  const key = parseKey("Super+Alt+N");
  expect([swayKey, hyprlandKey, niriKey].map((way) => way.stepByHand(key))).toEqual([
    "Add to sway's config: bindsym Mod1+Mod4+n exec beckon next",
    "Add to Hyprland's config: bind = ALT SUPER, N, exec, beckon next",
    `Add to niri's config: binds { Alt+Super+N { spawn "beckon" "next"; }; }`,
  ]);
});
