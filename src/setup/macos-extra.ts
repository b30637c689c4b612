// Beckon.app as a line of the install checklist.
import { platform } from "../platform/current.ts";
import { isAccountHome } from "../platform/macos/identity.ts";
import { notifierApp } from "../platform/macos/notifier-app.ts";
import { beckonPaths } from "../platform/paths.ts";
import type { Extra } from "./extra.ts";
import { launcherPath, writeLauncher } from "./launcher.ts";
import { loginEnabled, setLogin } from "./login.ts";
import { appPath, hasApp, isAppCurrent, makeApp, removeApp } from "./platforms/macos-app.ts";

export const macosApplication: Extra = {
  label: "Beckon.app (for permissions and notifications)",
  get place() {
    return appPath(launcherPath());
  },
  applies: () => platform.name === "macos" && isAccountHome(),

  async state() {
    if (!hasApp(launcherPath())) return "absent";
    return isAppCurrent(launcherPath()) ? "installed" : "outdated";
  },

  async install(): Promise<string | undefined> {
    // The notifier comes now, so that macOS asks about notifications while the user is here.
    await notifierApp(beckonPaths().home);
    const fault = await makeApp(writeLauncher());
    if (await loginEnabled()) await setLogin(true);
    const advice = "Start Beckon from a terminal, whose permissions it then has.";
    return fault && `${advice} Beckon.app could not be made (${fault}).`;
  },

  remove: async () => removeApp(launcherPath()),
};
