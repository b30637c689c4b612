import { join } from "node:path";
import { userHome } from "../../platform/paths.ts";
import { fileItem } from "./file-item.ts";
import type { LoginItem, PlatformSetup } from "./platform-setup.ts";
import { posixSetup } from "./posix.ts";

export const macosSetup: PlatformSetup = { ...posixSetup, loginItem: launchAgent };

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
  const file = join(userHome(), "Library", "LaunchAgents", "beckon-tray.plist");
  return fileItem([file], lines, (text) => text.includes(program));
}
