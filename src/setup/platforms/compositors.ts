// These run autostart entries only when systemd runs their session.
import { join } from "node:path";
import { userHome } from "../../platform/paths.ts";
import { readText } from "../../system/files.ts";
import { run } from "../../system/run.ts";

interface Compositor {
  name: string;
  variable: string;
  /** Its settings files, each with its line that starts a command. The first that exists counts. */
  files: Record<string, (launcher: string) => string>;
}

const inShell = (launcher: string) => `/bin/sh '${launcher.replaceAll("'", "'\\''")}' start`;

const COMPOSITORS: readonly Compositor[] = [
  {
    name: "Hyprland",
    variable: "HYPRLAND_INSTANCE_SIGNATURE",
    files: {
      "hypr/hyprland.lua": (launcher) =>
        `hl.on("hyprland.start", function () hl.exec_cmd(${JSON.stringify(inShell(launcher))}) end)`,
      "hypr/hyprland.conf": (launcher) => `exec-once = ${inShell(launcher)}`,
    },
  },
  {
    name: "niri",
    variable: "NIRI_SOCKET",
    files: {
      "niri/config.kdl": (launcher) =>
        `spawn-at-startup "/bin/sh" ${JSON.stringify(launcher)} "start"`,
    },
  },
  {
    name: "sway",
    variable: "SWAYSOCK",
    files: { "sway/config": (launcher) => `exec ${inShell(launcher)}` },
  },
];

/** What the user has to add, if this session would not start Beckon's entry. */
export async function missingStartLine(launcher: string): Promise<string | undefined> {
  const compositor = COMPOSITORS.find(({ variable }) => process.env[variable]);
  if (!compositor) return undefined;
  const settings = process.env.XDG_CONFIG_HOME || join(userHome(), ".config");
  const files = Object.entries(compositor.files).map(([name, line]) => {
    const path = join(settings, name);
    return { path, line: line(launcher), text: readText(path) };
  });
  const file = files.find(({ text }) => text) ?? files[0];
  if (!file || file.text.includes(file.line)) return undefined;
  const entriesRun = await run([
    "systemctl",
    "--user",
    "is-active",
    "xdg-desktop-autostart.target",
  ]);
  if (entriesRun.ok) return undefined;
  return `This ${compositor.name} session runs no autostart entries. Add to ${file.path}: ${file.line}`;
}
