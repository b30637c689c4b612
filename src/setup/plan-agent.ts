// What to install for one agent, be it on this machine or on a host.
import type { AgentSetup } from "../agents/agent-setup.ts";
import type { Disk } from "../system/disk.ts";
import { type Change, installChange, isNeeded } from "./changes.ts";
import { hookOwnerOf } from "./hook-command.ts";
import { setupsIn } from "./overriding-file.ts";
import { entriesIn, type Target } from "./plan.ts";
import type { Review } from "./review.ts";
import { say } from "./terminal-text.ts";

export function dependsOnVersion({ hooks }: AgentSetup): boolean {
  return hooks !== null && ("since" in hooks || "replaceable" in hooks);
}

export function planAgent(
  review: Review,
  setup: AgentSetup,
  folders: Iterable<string>,
  target: Target,
  disk: Disk,
): void {
  const { label, hooks, notes } = setup;
  if (!hooks) {
    say(notes?.install ?? "");
    return;
  }
  const losesEvents = "since" in hooks && !target.version;
  if (losesEvents) {
    review.toDo.add(
      `${label}'s version cannot be read, so its newer events are left out. ` +
        "Install again once it is on PATH.",
    );
  }
  for (const folder of folders) {
    for (const ofFile of setupsIn(setup, folder, disk)) {
      review.add(ofFile, folder, () => {
        const change = installChange(ofFile, folder, target, disk);
        if (notes?.install && isStillUntrusted(change, target, disk))
          review.toDo.add(notes.install);
        return change;
      });
    }
  }
}

export function sayWhatIsLeft({ toDo }: Review, where = ""): void {
  if (toDo.size > 0) console.log(`\nLeft for you to do${where}:`);
  for (const task of toDo) say(`- ${task}`);
}

/** Whether hooks from an earlier install wait for the user's trust. */
function isStillUntrusted(change: Change, { platform, hook }: Target, disk: Disk): boolean {
  const { setup, file, before } = change;
  if (isNeeded(change) || !before || setup.hooks?.shape === "plugin") return false;
  const entries = entriesIn(setup, before, platform, hookOwnerOf(hook));
  return setup.hooks?.isTrusted?.(file, entries, disk) === false;
}
