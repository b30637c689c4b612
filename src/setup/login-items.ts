import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { userHome } from "../platform/paths.ts";
import { readSmall, writePrivate } from "../system/files.ts";
import { type Run, run } from "../system/run.ts";
import { digest, readReceipt, writeReceipt } from "./backups.ts";
import { launcherPath } from "./launcher.ts";
import { missingFolders, removeIfEmpty, writeSettings } from "./settings-file.ts";

export interface LoginItem {
  /** Where it is, for a person. */
  place: string;
  enabled(): Promise<boolean>;
  /** Also true for an item that is switched off. */
  exists(): Promise<boolean>;
  add(): Promise<void>;
  remove(): Promise<void>;
}

/** The system's own way to run `launcher start` at login. */
export function loginItem(
  platform: NodeJS.Platform = process.platform,
  launcher = launcherPath(platform),
  runner: Run = run,
): LoginItem {
  if (platform === "win32") return runKey(launcher, runner);
  return platform === "darwin" ? launchAgent(launcher) : autostart(launcher);
}

function autostart(launcher: string): LoginItem {
  const icon = join(dirname(launcher), "beckon.png");
  const asString = (text: string) => text.replaceAll("\\", "\\\\").replaceAll("\n", "\\n");
  const argument = asString(`"${launcher.replace(/["`$\\]/g, "\\$&")}"`).replaceAll("%", "%%");
  const lines = [
    "[Desktop Entry]",
    "Type=Application",
    "Name=Beckon",
    "Comment=Counts the coding agents that wait for you",
    `Exec=/bin/sh ${argument} start`,
    `Icon=${asString(icon)}`,
    "Terminal=false",
    "Categories=Development;",
  ];
  // A dock draws the count only on an application that it knows, so the menu of applications gets the entry too.
  const files = [
    join(process.env.XDG_CONFIG_HOME || join(userHome(), ".config"), "autostart", "beckon.desktop"),
    join(
      process.env.XDG_DATA_HOME || join(userHome(), ".local", "share"),
      "applications",
      "beckon.desktop",
    ),
  ];
  // A desktop's own settings switch an item off with one of these keys.
  const isOn = (text: string) =>
    text.includes(argument) && !/^(Hidden=true|X-GNOME-Autostart-enabled=false)/m.test(text);
  const item = fileItem(files, lines, isOn);
  return {
    ...item,
    async add() {
      const { logo } = await import("../../icons/pixmaps.json");
      writePrivate(icon, Buffer.from(logo, "base64"));
      await item.add();
    },
  };
}

function launchAgent(launcher: string): LoginItem {
  const program = `<string>${Bun.escapeHTML(launcher)}</string>`;
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
    '<plist version="1.0">',
    "<dict>",
    "  <key>Label</key><string>beckon-tray</string>",
    `  <key>ProgramArguments</key><array>${program}<string>start</string></array>`,
    "  <key>RunAtLoad</key><true/>",
    "  <key>LimitLoadToSessionType</key><string>Aqua</string>",
    "  <key>ProcessType</key><string>Interactive</string>",
    "</dict>",
    "</plist>",
  ];
  return fileItem(
    [join(userHome(), "Library", "LaunchAgents", "beckon-tray.plist")],
    lines,
    (text) => text.includes(program),
  );
}

/** The first of `files` is the one that starts Beckon. */
function fileItem(
  files: readonly string[],
  lines: readonly string[],
  isOn: (text: string) => boolean,
): LoginItem {
  const bytes = Buffer.from(`${lines.join("\n")}\n`);
  return {
    place: files.join(" and "),
    enabled: async () => isOn(readSmall(files[0] ?? "")?.toString() ?? ""),
    exists: async () => files.some((file) => existsSync(file)),
    async add() {
      for (const file of files) {
        writeReceipt(file, {
          original: null,
          created: missingFolders(file),
          written: digest(bytes),
        });
        writeSettings(file, bytes);
      }
    },
    async remove() {
      for (const file of files.toReversed()) {
        rmSync(file, { force: true });
        removeIfEmpty(readReceipt(file)?.created ?? []);
      }
    },
  };
}

function runKey(launcher: string, runner: Run): LoginItem {
  const key = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run";
  const reg = (verb: string, ...rest: string[]) =>
    runner(["reg.exe", verb, key, "/v", "Beckon", ...rest]);
  const enabled = async () => (await reg("query")).ok;
  const change = async (verb: string, ...rest: string[]) => {
    const { ok, stderr } = await reg(verb, ...rest, "/f");
    if (!ok) throw new Error(stderr.trim());
  };
  return {
    place: `${key}\\Beckon`,
    enabled,
    exists: enabled,
    // A headless console host gives a console program no window.
    add: () =>
      change(
        "add",
        "/t",
        "REG_SZ",
        "/d",
        `conhost.exe --headless cmd.exe /d /c call "${launcher}" start`,
      ),
    remove: async () => ((await enabled()) ? change("delete") : undefined),
  };
}
