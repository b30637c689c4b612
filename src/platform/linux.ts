import { join } from "node:path";
import { isOwnConnection } from "./linux/connections.ts";
import { isSilenced } from "./linux/do-not-disturb.ts";
import { linuxProcesses } from "./linux/processes.ts";
import type { Env, Platform } from "./platform.ts";
import { windows } from "./windows.ts";

export const linux: Platform = {
  name: "linux",
  posix: true,
  applicationData,
  reportsAppends: true,
  hasSessionBus: true,
  soundPlayers(urgent) {
    const name = urgent ? "message-new-instant" : "complete";
    const file = `/usr/share/sounds/freedesktop/stereo/${name}.oga`;
    return [
      { command: ["canberra-gtk-play", "--id", name] },
      { command: ["paplay", file] },
      { command: ["pw-play", file] },
      { command: ["ffplay", "-nodisp", "-autoexit", "-loglevel", "quiet", file] },
    ];
  },
  voices: (words) => [
    { command: ["spd-say", "--wait", "--", words] },
    { command: ["espeak-ng", "--stdin"], input: words },
    { command: ["espeak", "--stdin"], input: words },
  ],
  keepAwake(env) {
    const why = "An agent is working";
    // GNOME suspends an idle machine by the inhibitors of its own session manager.
    if (env.XDG_CURRENT_DESKTOP?.split(":").includes("GNOME")) {
      const who = ["--app-id", "beckon", "--reason", why];
      return ["gnome-session-inhibit", ...who, "--inhibit", "suspend", "cat"];
    }
    // Inhibiting "idle" too would keep the screen from locking.
    return ["systemd-inhibit", "--what=sleep", "--who=Beckon", `--why=${why}`, "cat"];
  },
  doNotDisturb: (_, run) => isSilenced(run),
  processes: linuxProcesses,
  isOwnConnection,
  openers(url, env) {
    const chosen = env.BROWSER ? [[env.BROWSER, url]] : [];
    if (env.WSL_DISTRO_NAME) return [...chosen, ["wslview", url], ...windows.openers(url, env)];
    // With no display, xdg-open would open the address in a text browser that nobody sees.
    const hasDisplay = env.DISPLAY || env.WAYLAND_DISPLAY;
    return hasDisplay ? [...chosen, ["xdg-open", url], ["gio", "open", url]] : chosen;
  },
};

function applicationData(home: string, env: Env): string {
  return env.XDG_CONFIG_HOME || join(home, ".config");
}
