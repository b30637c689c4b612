import { platform } from "../../platform/current.ts";
import { expectFrontChange, frontIsSameSince } from "../../platform/macos/front-app.ts";
import { idleMs } from "../../platform/macos/idle.ts";
import { run } from "../../system/run.ts";
import { output } from "../programs.ts";
import type { Desktop, Window } from "./desktop.ts";

const ACTIVATE = `ObjC.import("AppKit");
function run(argv) {
  const target = $.NSRunningApplication.runningApplicationWithProcessIdentifier(Number(argv[0]));
  const front = $.NSWorkspace.sharedWorkspace.frontmostApplication;
  // From macOS 14 the older call can be refused.
  const hasNewCall = target.respondsToSelector("activateFromApplication:options:");
  if (!(hasNewCall && target.activateFromApplicationOptions(front, 0)))
    target.activateWithOptions(2);
}`;

/** From macOS 27 an application that has quit stays listed while anything that it started lives. */
const HAS_QUIT = "exited-with-subordinates";

/** An application can also start or quit in the background. */
const MAX_LIST_AGE_MS = 60_000;
let listed: { at: number; apps: Window[] } | undefined;

/** Single windows need the Accessibility permission, so this raises whole applications. */
export const macos: Desktop = {
  name: "macOS",
  detect: () => platform.name === "macos",
  appsOnly: true,
  idleMs: async () => idleMs(),
  async windows() {
    const at = performance.now();
    if (listed && at - listed.at < MAX_LIST_AGE_MS && frontIsSameSince(listed.at))
      return listed.apps;
    const entries = (await output(["lsappinfo", "list"]))
      .split(/^ *\d+\) /m)
      .filter((entry) => entry.includes('type="Foreground"') && !entry.includes(HAS_QUIT));
    const apps = entries.map((entry) => {
      const pid = Number(entry.match(/^\s+pid = (\d+)/m)?.[1]);
      const app = entry.match(/^\s+bundleID="([\w.-]+)"/m)?.[1];
      return { id: `${pid}`, pid, title: "", front: /^.*\(in front\)\s*$/m.test(entry), app };
    });
    listed = { at, apps };
    return apps;
  },
  async raise({ id, app }, project) {
    expectFrontChange();
    // Asked for a project that it has open, an editor brings that window forward.
    if (app && project) return run(["open", "-b", app, project]);
    // `open` always gets its way, but cannot choose among several processes of one application.
    const twins = (await this.windows()).filter((other) => other.app === app).length > 1;
    return run(
      app && !twins ? ["open", "-b", app] : ["osascript", "-l", "JavaScript", "-e", ACTIVATE, id],
    );
  },
};
