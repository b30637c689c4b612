import { mkdtempSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { APP_ID } from "../../src/platform/macos/identity.ts";
import { quoteSh } from "../../src/system/quote.ts";
import { MENU_BAR_ARGUMENT } from "../../src/tray/appkit/protocol.ts";
import { type System, succeed } from "./system.ts";

const TERMINALS = {
  Terminal: "com.apple.Terminal",
  iTerm2: "com.googlecode.iterm2",
  Ghostty: "com.mitchellh.ghostty",
};
const PERMISSIONS = join(homedir(), "Library/Application Support/com.apple.TCC/TCC.db");

const tellSystemEvents = (script: string): Promise<string> =>
  succeed(["osascript", "-e", `tell application "System Events" to ${script}`]);

function opener(app: string): System["terminals"][string] {
  return async (command, file) => {
    const script = join(mkdtempSync(join(tmpdir(), "beckon-smoke-")), "trial.command");
    // The command starts through Node, which a new window's PATH may lack.
    const path = `export PATH=${quoteSh(process.env.PATH ?? "")}`;
    const line = `${command.map(quoteSh).join(" ")} >${quoteSh(file)}`;
    writeFileSync(script, `#!/bin/sh\n${path}\n${line}\n`, { mode: 0o755 });
    await succeed(["open", "-b", app, script]);
  };
}

/** It uses the runner's own home: under any other, Beckon leaves out Beckon.app and launchd. */
export const macos: System = {
  // Nobody is there to allow Automation, so it is granted as the runner's image grants its own.
  async prepare() {
    const columns =
      "service, client, client_type, auth_value, auth_reason, auth_version, " +
      "indirect_object_identifier_type, indirect_object_identifier";
    for (const app of [...Object.values(TERMINALS), "com.apple.systemevents"]) {
      const row = `'kTCCServiceAppleEvents', '${APP_ID}', 0, 2, 3, 1, 0, '${app}'`;
      await succeed(["sqlite3", PERMISSIONS, `REPLACE INTO access (${columns}) VALUES (${row})`]);
    }
  },
  async logIn() {
    const item = join(homedir(), "Library/LaunchAgents/beckon-tray.plist");
    await succeed(["launchctl", "bootstrap", `gui/${process.getuid?.()}`, item]);
  },
  shells: [["/bin/sh", "-c"]],
  async iconText() {
    const pid = await succeed(["pgrep", "-n", "-f", "--", MENU_BAR_ARGUMENT]);
    const owner = `first process whose unix id is ${pid}`;
    return tellSystemEvents(`get title of menu bar item 1 of last menu bar of (${owner})`);
  },
  terminals: Object.fromEntries(
    Object.entries(TERMINALS).map(([name, app]) => [name, opener(app)]),
  ),
  // The code of Shift.
  pressKey: () => tellSystemEvents("key code 56"),
  screenshot: (file) => succeed(["screencapture", "-x", file]),
  // The image unloads Notification Centre, and these two terminals ask before they run a script.
  unsure: ["notification", "iTerm2", "Ghostty"],
};
