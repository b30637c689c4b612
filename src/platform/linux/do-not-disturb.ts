import type { MessageBus } from "dbus-native";
import { withBus } from "../../system/bus.ts";
import type { Run } from "../../system/run.ts";

const SERVER = {
  destination: "org.freedesktop.Notifications",
  path: "/org/freedesktop/Notifications",
  interface: "org.freedesktop.Notifications",
};

export async function isSilenced(run: Run): Promise<boolean> {
  return (await withBus((bus) => askServer(bus, run)).catch(() => false)) === true;
}

/** There is no standard, so each notification server is asked in its own way. */
async function askServer(bus: MessageBus, run: Run): Promise<boolean> {
  const property = (owner: string, name: string) =>
    bus.invoke<boolean>({
      ...SERVER,
      interface: "org.freedesktop.DBus.Properties",
      member: "Get",
      signature: "ss",
      body: [owner, name],
    });
  const lines = async (...command: string[]) => (await run(command)).stdout.split("\n");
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
