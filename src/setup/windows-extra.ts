import { rmSync } from "node:fs";
import { release } from "node:os";
import { platform } from "../platform/current.ts";
import { beckonPaths } from "../platform/paths.ts";
import {
  allowPromotion,
  ICON_SETTINGS,
  isAllowed,
  stageFile,
} from "../platform/windows/taskbar.ts";
import type { Extra } from "./extra.ts";

const WINDOWS_11 = ">=10.0.22000";

export const taskbarIcon: Extra = {
  label: "Show the icon on the taskbar",
  place: ICON_SETTINGS,
  applies: () => platform.name === "windows" && Bun.semver.satisfies(release(), WINDOWS_11),
  state: async () => (isAllowed(beckonPaths().home) ? "installed" : "absent"),
  install: async () => void (await allowPromotion(beckonPaths().home)),
  remove: async () => rmSync(stageFile(beckonPaths().home)),
};
