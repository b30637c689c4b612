import { platform } from "../../platform/current.ts";
import { run } from "../../system/run.ts";
import type { Desktop } from "../layers.ts";
import { output } from "../programs.ts";

const ACTIVATE = `ObjC.import("AppKit");
function run(argv) {
  const target = $.NSRunningApplication.runningApplicationWithProcessIdentifier(Number(argv[0]));
  target.activateWithOptions(2);
}`;

/** Single windows need the Accessibility permission, so this raises whole applications. */
export const macos: Desktop = {
  name: "macOS",
  detect: () => platform.name === "macos",
  appsOnly: true,
  async windows() {
    const entries = (await output(["lsappinfo", "list"]))
      .split(/^ *\d+\) /m)
      .filter((entry) => entry.includes('type="Foreground"'));
    return entries.map((entry) => {
      const pid = Number(entry.match(/^\s+pid = (\d+)/m)?.[1]);
      const app = entry.match(/^\s+bundleID="([\w.-]+)"/m)?.[1];
      return { id: `${pid}`, pid, title: "", front: /^.*\(in front\)\s*$/m.test(entry), app };
    });
  },
  async raise({ id, app }, project) {
    // Asked for a project that it has open, an editor brings that window forward.
    if (app && project) return run(["open", "-b", app, project]);
    // `open` always gets its way, but cannot choose among several processes of one application.
    const twins = (await this.windows()).filter((other) => other.app === app).length > 1;
    return run(
      app && !twins ? ["open", "-b", app] : ["osascript", "-l", "JavaScript", "-e", ACTIVATE, id],
    );
  },
};
