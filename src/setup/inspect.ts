import { existsSync } from "node:fs";
import type { AgentSetup, OffSwitch } from "../agents/agent-setup.ts";
import { platform } from "../platform/current.ts";
import { beckonPaths } from "../platform/paths.ts";
import { causeOf, fileOf, installChange, isNeeded } from "./changes.ts";
import { detectAgents, versionOf } from "./detect.ts";
import type { Entry } from "./editor.ts";
import { hookPath, missingForHook } from "./hook-script.ts";
import { switchedOffBy } from "./hook-switches.ts";
import { setupsIn } from "./overriding-file.ts";
import { entriesIn } from "./plan.ts";
import { platformSetup } from "./platforms/current.ts";
import { currentProfile, hasHooks, profileFolders, rememberedProfiles } from "./profiles.ts";
import { localDisk } from "./settings-file.ts";

export interface ProfileReport {
  folder: string;
  /** The file that holds the hooks. */
  file: string;
  installed: boolean;
  /** `install` would choose another folder, since the agent's variable points there. */
  overridden: boolean;
  fault: ProfileFault | null;
}

export type ProfileFault =
  | { kind: "out-of-date" }
  | { kind: "unusable"; cause: string }
  | ({ kind: "switched-off" } & Required<OffSwitch>)
  /** `file` has hooks of its own for events of Beckon's, and the agent runs only those. */
  | { kind: "replaced"; file: string };

export interface AgentReport {
  setup: AgentSetup;
  version: string | null;
  profiles: ProfileReport[];
  /** Null for an agent that has no trust step, or no hooks yet. */
  trusted: boolean | null;
  /** The installed hooks call a script that is not there. */
  scriptIsMissing: boolean;
  /** A program that the script needs, and that is not there. */
  missingProgram: string | null;
  /** Runs one installed hook command as the agent would. Null for a plugin. */
  command: string[] | null;
}

interface InspectedProfile {
  profile: ProfileReport;
  entries: Entry[];
}

/** The set-up of each agent that is found. It only reads. */
export function inspectAgents(): Promise<AgentReport[]> {
  return Promise.all(detectAgents().map(inspectAgent));
}

async function inspectAgent(setup: AgentSetup): Promise<AgentReport> {
  const version = await versionOf(setup);
  const inspected = foldersInUse(setup).map((folder) => inspectProfile(setup, folder, version));
  const withEntries = inspected.filter(({ entries }) => entries.length > 0);
  const hooks = setup.hooks?.shape === "plugin" ? null : setup.hooks;
  const entry = withEntries[0]?.entries[0];
  const needsTrust = entry && hooks?.isTrusted;
  return {
    setup,
    version,
    profiles: inspected.map(({ profile }) => profile),
    trusted: needsTrust
      ? withEntries.every(({ profile, entries }) =>
          hooks.isTrusted?.(profile.file, entries, localDisk),
        )
      : null,
    scriptIsMissing: entry !== undefined && !existsSync(hookPath(beckonPaths())),
    missingProgram: (entry && missingForHook()) || null,
    command: entry && hooks ? platformSetup.inAgentShell(entry.command, hooks) : null,
  };
}

function foldersInUse(setup: AgentSetup): string[] {
  if (!setup.hooks) return [];
  const remembered = rememberedProfiles(setup.agent).filter((folder) => existsSync(folder));
  const chosen = [currentProfile(setup), ...remembered];
  return profileFolders(setup.agent).filter(
    (folder) => chosen.includes(folder) || hasHooks(setup, folder),
  );
}

function inspectProfile(
  setup: AgentSetup,
  folder: string,
  version: string | null,
): InspectedProfile {
  const profile: ProfileReport = {
    folder,
    file: fileOf(setup, folder),
    installed: hasHooks(setup, folder),
    overridden:
      folder !== currentProfile(setup) && !rememberedProfiles(setup.agent).includes(folder),
    fault: null,
  };
  try {
    const target = {
      hook: hookPath(beckonPaths()),
      platform: platform.name,
      version,
      repairOnly: true,
    };
    const [change, overriding] = setupsIn(setup, folder).map((ofFile) =>
      installChange(ofFile, folder, target),
    );
    if (!profile.installed || !change?.before) return { profile, entries: [] };
    const offSwitch =
      setup.hooks?.shape !== "plugin" && setup.hooks && switchedOffBy(setup.hooks, folder);
    if (offSwitch) profile.fault = { kind: "switched-off", ...offSwitch };
    else if (overriding && isNeeded(overriding))
      profile.fault = { kind: "replaced", file: overriding.file };
    else if (isNeeded(change)) profile.fault = { kind: "out-of-date" };
    return { profile, entries: entriesIn(setup, change.before, platform.name) };
  } catch (error) {
    profile.fault = { kind: "unusable", cause: causeOf(error) };
    return { profile, entries: [] };
  }
}
