import { dirname, join } from "node:path";
import { logo } from "../../../icons/pixmaps.json";
import { userHome } from "../../platform/paths.ts";
import { writePrivate } from "../../system/files.ts";
import type { Extra } from "../extra.ts";
import { KEEP_ALIVE_FILE, LONGEST_WAIT_SECONDS } from "../keep-alive.ts";
import { missingStartLine } from "./compositors.ts";
import { fileItem } from "./file-item.ts";
import type { PlatformSetup } from "./platform-setup.ts";
import { launcherText, posixSetup } from "./posix.ts";

export const linuxSetup: PlatformSetup = {
  ...posixSetup,
  launcherText: (command, env) => launcherText(command, env, [RESTART_LOOP]),
  loginItem: autostart,
};

/**
 * Not every desktop has a service manager, so the launcher itself restarts what the item starts.
 */
const RESTART_LOOP = `if [ "$*" = start ]; then
  wanted=\${0%/*}/${KEEP_ALIVE_FILE} delay=1 child=
  true >"$wanted"
  trap 'kill $child 2>/dev/null; exit 0' HUP INT TERM
  while :; do
    began=$(date +%s)
    run start &
    child=$!
    wait $child && exit 0
    # A watcher that ran for a minute has not failed in a row with the one before.
    [ $(($(date +%s) - began)) -lt 60 ] || delay=1
    sleep $delay &
    child=$!
    wait $child
    [ -e "$wanted" ] || exit 0
    [ $delay -ge ${LONGEST_WAIT_SECONDS} ] || delay=$((delay * 2))
  done
fi`;

/** What a desktop's own settings write to switch an item off. */
const SWITCHED_OFF = /^(Hidden=true|X-GNOME-Autostart-enabled=false)/m;

function autostart(launcher: string): Omit<Extra, "label"> {
  const icon = join(dirname(launcher), "beckon.png");
  const argument = execArgument(launcher);
  const lines = [
    "[Desktop Entry]",
    "Type=Application",
    "Name=Beckon",
    "Comment=Counts the coding agents that wait for you",
    `Exec=/bin/sh ${argument} start`,
    `Icon=${entryValue(icon)}`,
    "Terminal=false",
    "Categories=Development;",
  ];
  const settings = process.env.XDG_CONFIG_HOME || join(userHome(), ".config");
  const data = process.env.XDG_DATA_HOME || join(userHome(), ".local", "share");
  // A dock draws the count only on an application that it knows, so the menu of applications gets
  // the entry too.
  const item = fileItem(
    [join(settings, "autostart", "beckon.desktop"), join(data, "applications", "beckon.desktop")],
    lines,
    (text) => text.includes(argument) && !SWITCHED_OFF.test(text),
  );
  return {
    ...item,
    async install() {
      writePrivate(icon, Buffer.from(logo, "base64"));
      await item.install();
      return missingStartLine(launcher);
    },
    lacks: () => missingStartLine(launcher),
  };
}

function entryValue(text: string): string {
  return text.replaceAll("\\", "\\\\").replaceAll("\n", "\\n");
}

function execArgument(word: string): string {
  return entryValue(`"${word.replace(/["`$\\]/g, "\\$&")}"`).replaceAll("%", "%%");
}
