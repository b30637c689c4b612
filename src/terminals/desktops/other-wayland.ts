import { Failure } from "../../system/errors.ts";
import type { Desktop } from "./desktop.ts";

const refuse = () =>
  Promise.reject(
    new Failure(
      "This compositor gives Beckon no way to raise a window",
      "Bind `beckon next` to a key inside tmux.",
    ),
  );

/** Wayland has no common way to list or raise windows. */
export const otherWayland: Desktop = {
  name: "Wayland",
  detect: (env) => Boolean(env.WAYLAND_DISPLAY),
  windows: refuse,
  raise: refuse,
};
