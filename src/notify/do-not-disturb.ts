import { join } from "node:path";
import type { MessageBus } from "dbus-native";
import { userHome } from "../platform/paths.ts";
import { withBus } from "../system/bus.ts";
import { parseJson } from "../system/encoding.ts";
import { readSmall } from "../system/files.ts";
import { type Run, run } from "../system/run.ts";
import { SERVER } from "./dbus.ts";

const TOAST_SETTINGS =
  "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Notifications\\Settings";

/** Whether the user has silenced notifications; false where that cannot be read. */
export async function doNotDisturb(
  platform: NodeJS.Platform = process.platform,
  ask: Run = run,
): Promise<boolean> {
  if (platform === "darwin") return hasFocusMode();
  if (platform === "win32") {
    const { stdout } = await ask([
      "reg.exe",
      "query",
      TOAST_SETTINGS,
      "/v",
      "NOC_GLOBAL_SETTING_TOASTS_ENABLED",
    ]);
    return /REG_DWORD\s+0x0\s*$/m.test(stdout);
  }
  return (await withBus((bus) => askServer(bus, ask)).catch(() => false)) === true;
}

/** There is no standard, so each notification server is asked in its own way. */
async function askServer(bus: MessageBus, ask: Run): Promise<boolean> {
  const property = (owner: string, name: string) =>
    bus.invoke<boolean>({
      ...SERVER,
      interface: "org.freedesktop.DBus.Properties",
      member: "Get",
      signature: "ss",
      body: [owner, name],
    });
  const lines = async (...command: string[]) => (await ask(command)).stdout.split("\n");
  const [server] = await bus.invoke<string[]>({ ...SERVER, member: "GetServerInformation" });
  switch (server) {
    case "dunst":
      return property("org.dunstproject.cmd0", "paused");
    case "gnome-shell":
      return (
        await lines("gsettings", "get", "org.gnome.desktop.notifications", "show-banners")
      ).includes("false");
    case "Xfce Notify Daemon":
      return (await lines("xfconf-query", "-c", "xfce4-notifyd", "-p", "/do-not-disturb")).includes(
        "true",
      );
    case "mako":
      return (await lines("makoctl", "mode")).some(
        (mode) => mode === "do-not-disturb" || mode === "dnd",
      );
    case "SwayNotificationCenter":
      return (await lines("swaync-client", "--get-dnd", "--skip-wait")).includes("true");
    default:
      // Plasma's property; a server without it answers with an error.
      return property(SERVER.interface, "Inhibited");
  }
}

/** A Focus that was switched on by hand. Reading the file needs Full Disk Access. */
function hasFocusMode(): boolean {
  const file = readSmall(join(userHome(), "Library", "DoNotDisturb", "DB", "Assertions.json"));
  const { data } = Object(parseJson(file?.toString() ?? "")) as { data?: unknown };
  return Array.isArray(data) && data.some((store) => store?.storeAssertionRecords?.length > 0);
}
