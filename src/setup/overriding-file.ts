// An agent may read hooks from a second file, where each event replaces the same one in the first.
// Beckon joins the events that the second file has. Adding another would hide the user's own hooks.
import type { AgentSetup } from "../agents/agent-setup.ts";
import { valueAt } from "../agents/fields.ts";
import type { Disk } from "../system/disk.ts";
import { settingsIn } from "./hook-switches.ts";
import { localDisk } from "./settings-file.ts";

/** A set-up for each file of the profile that needs Beckon's hooks, or may hold them. */
export function setupsIn(setup: AgentSetup, folder: string, disk: Disk = localDisk): AgentSetup[] {
  const { hooks } = setup;
  if (!hooks || hooks.shape === "plugin" || !hooks.overriddenBy) return [setup];
  const file = hooks.overriddenBy;
  const settings = settingsIn(disk.join(folder, file), disk);
  const events = hooks.events.filter((event) => valueAt(settings, event) !== undefined);
  if (events.length === 0) return [setup];
  return [setup, { ...setup, hooks: { ...hooks, shape: "bare", file, events } }];
}
