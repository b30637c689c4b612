// These compositors bind keys only in their own settings.
import type { Key } from "../config/key.ts";
import { symbolOf, type Way } from "./grab.ts";

const SWAY_NAMES = { Ctrl: "Ctrl", Alt: "Mod1", Shift: "Shift", Super: "Mod4" };

export const swayKey = byHand("sway", (key) => {
  const words = [...key.modifiers.map((modifier) => SWAY_NAMES[modifier]), symbolOf(key)];
  return `bindsym ${words.join("+")} exec beckon next`;
});

export const hyprlandKey = byHand(
  "Hyprland",
  ({ modifiers, name }) =>
    `bind = ${modifiers.join(" ").toUpperCase()}, ${name}, exec, beckon next`,
);

export const niriKey = byHand(
  "niri",
  ({ text }) => `binds { ${text} { spawn "beckon" "next"; }; }`,
);

function byHand(compositor: string, lineFor: (key: Key) => string): Way {
  const stepByHand = (key: Key): string => `Add to ${compositor}'s config: ${lineFor(key)}`;
  return {
    stepByHand,
    grab(key, listener) {
      listener.onWaiting(`${compositor} lets no program take a key`, stepByHand(key));
      return async () => {};
    },
  };
}
