import * as fs from "node:fs";
import { join } from "node:path";
import { Failure, messageOf } from "../system/errors.ts";
import { readSmall } from "../system/files.ts";
import { userHome } from "../system/paths.ts";
import { type Run, run } from "../system/run.ts";
import { launcherPath, writeLauncher } from "./launcher.ts";
import { writeSettings } from "./settings-file.ts";

export interface LoginItem {
  /** Where it is, for a person. */
  place: string;
  enabled(): Promise<boolean>;
  add(): Promise<void>;
  remove(): Promise<void>;
}

export function loginEnabled(): Promise<boolean> {
  return loginItem().enabled();
}

export function loginPlace(): string {
  return loginItem().place;
}

export async function setLogin(on: boolean): Promise<void> {
  const item = loginItem();
  try {
    if (on) writeLauncher();
    await (on ? item.add() : item.remove());
  } catch (error) {
    throw new Failure(`The login item could not be changed: ${messageOf(error)}`, `Check that you may write ${item.place}.`);
  }
}

/** Points an existing login item at this install. The item itself, which the user may have edited, stays as it is. */
export async function repairLogin(): Promise<void> {
  if (fs.existsSync(launcherPath()) || (process.platform !== "win32" && (await loginEnabled()))) writeLauncher();
}

export function loginItem(
  platform: NodeJS.Platform = process.platform,
  launcher = launcherPath(platform),
  runner: Run = run,
): LoginItem {
  if (platform === "win32") return runKey(launcher, runner);
  return platform === "darwin" ? launchAgent(launcher) : autostart(launcher);
}

function autostart(launcher: string): LoginItem {
  // Exec is escaped twice: as an argument in quotes, then as a desktop file's string.
  const argument = `"${launcher.replace(/["`$\\]/g, "\\$&")}"`
    .replaceAll("\\", "\\\\")
    .replaceAll("\n", "\\n")
    .replaceAll("%", "%%");
  const exec = `Exec=/bin/sh ${argument} start`;
  const lines = [
    "[Desktop Entry]",
    "Type=Application",
    "Name=Beckon",
    "Comment=Counts the coding agents that wait for you",
    exec,
    "Terminal=false",
  ];
  const file = join(process.env.XDG_CONFIG_HOME || join(userHome(), ".config"), "autostart", "beckon.desktop");
  // A desktop's own settings switch an item off with one of these keys.
  return fileItem(
    file,
    lines,
    (text) => text.includes(argument) && !/^(Hidden=true|X-GNOME-Autostart-enabled=false)/m.test(text),
  );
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
  return fileItem(join(userHome(), "Library", "LaunchAgents", "beckon-tray.plist"), lines, (text) => text.includes(program));
}

function fileItem(file: string, lines: readonly string[], isOn: (text: string) => boolean): LoginItem {
  return {
    place: file,
    enabled: async () => isOn(readSmall(file)?.toString() ?? ""),
    add: async () => writeSettings(file, Buffer.from(`${lines.join("\n")}\n`)),
    remove: async () => fs.rmSync(file, { force: true }),
  };
}

function runKey(launcher: string, runner: Run): LoginItem {
  const key = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run";
  const reg = (verb: string, ...rest: string[]) => runner(["reg.exe", verb, key, "/v", "Beckon", ...rest]);
  const enabled = async () => (await reg("query")).ok;
  const change = async (verb: string, ...rest: string[]) => {
    const { ok, stderr } = await reg(verb, ...rest, "/f");
    if (!ok) throw new Error(stderr.trim());
  };
  return {
    place: `${key}\\Beckon`,
    enabled,
    // A headless console host gives a console program no window.
    add: () => change("add", "/t", "REG_SZ", "/d", `conhost.exe --headless cmd.exe /d /c call "${launcher}" start`),
    remove: async () => ((await enabled()) ? change("delete") : undefined),
  };
}
