import { existsSync } from "node:fs";
import type { AgentSetup } from "../agents/agent-setup.ts";
import { platform } from "../platform/current.ts";
import { beckonPaths } from "../platform/paths.ts";
import { causeOf, fileOf, installChange, isNeeded } from "./changes.ts";
import { detectAgents, versionOf } from "./detect.ts";
import type { Entry } from "./editor.ts";
import { hookPath, missingForHook } from "./hook-script.ts";
import { entriesIn } from "./plan.ts";
import { platformSetup } from "./platforms/current.ts";
import { currentProfile, hasHooks, profileFolders, rememberedProfiles } from "./profiles.ts";

export interface ProfileReport {
  folder: string;
  installed: boolean;
  problem: string | null;
}

export interface AgentReport {
  agent: string;
  label: string;
  version: string | null;
  profiles: ProfileReport[];
  /** Null for an agent that has no trust step, or no hooks yet. */
  trusted: boolean | null;
  problem: string | null;
  remedy: string | null;
  /** Runs one installed hook command as the agent would. Null for a plugin. */
  command: string[] | null;
}

/** The set-up of each agent that is found. It only reads. */
export function inspectAgents(): Promise<AgentReport[]> {
  return Promise.all(detectAgents().map(inspect));
}

async function inspect(setup: AgentSetup): Promise<AgentReport> {
  const { agent, label, hooks } = setup;
  const version = await versionOf(setup);
  const used = [
    currentProfile(setup),
    ...rememberedProfiles(agent).filter((folder) => existsSync(folder)),
  ];
  const folders = hooks
    ? profileFolders(agent).filter((folder) => used.includes(folder) || hasHooks(setup, folder))
    : [];
  const found = folders.map((folder) => inspectProfile(setup, folder, version));
  const profiles = found.map(({ profile }) => profile);
  const withEntries = found.filter(({ entries }) => entries.length > 0);
  const isTrusted = hooks?.shape === "plugin" ? undefined : hooks?.isTrusted;
  const trusted =
    isTrusted && withEntries.length > 0
      ? withEntries.every(({ profile, entries }) =>
          isTrusted(fileOf(setup, profile.folder), entries),
        )
      : null;
  const entry = withEntries[0]?.entries[0];
  const [problem = null, remedy = null] = fault(setup, profiles, trusted, entry !== undefined);
  return {
    agent,
    label,
    version,
    profiles,
    trusted,
    problem,
    remedy,
    command: entry ? shellFor(setup, entry.command) : null,
  };
}

function inspectProfile(
  setup: AgentSetup,
  folder: string,
  version: string | null,
): { profile: ProfileReport; entries: Entry[] } {
  const installed = hasHooks(setup, folder);
  const report = (problem: string | null, entries: Entry[] = []) => ({
    profile: { folder, installed, problem },
    entries,
  });
  try {
    const change = installChange(setup, folder, {
      hook: hookPath(beckonPaths()),
      platform: platform.name,
      version,
    });
    if (!installed || !change.before) return report(null);
    const entries = entriesIn(setup, change.before, platform.name);
    return report(isNeeded(change) ? `The hooks in ${change.file} are out of date` : null, entries);
  } catch (error) {
    return report(`${fileOf(setup, folder)} cannot be used: ${causeOf(error)}`);
  }
}

function fault(
  setup: AgentSetup,
  profiles: ProfileReport[],
  trusted: boolean | null,
  runsScript: boolean,
): string[] {
  const install = ({ folder }: ProfileReport) => {
    const elsewhere =
      setup.override &&
      folder !== currentProfile(setup) &&
      !rememberedProfiles(setup.agent).includes(folder);
    return `run \`beckon install ${setup.agent}\`${elsewhere ? ` without ${setup.override?.variable}` : ""}.`;
  };
  const faulty = profiles.find(({ problem }) => problem);
  if (faulty?.problem) return [faulty.problem, `With the file in order, ${install(faulty)}`];
  const bare = profiles.find(({ installed }) => !installed);
  if (bare) return [`No hooks are installed in ${bare.folder}`, `To add them, ${install(bare)}`];
  if (runsScript && !existsSync(hookPath(beckonPaths())))
    return ["The hook script is missing", "Run `beckon start`, which writes it."];
  const missing = runsScript && missingForHook();
  if (missing) return [`The hooks need ${missing}`, `Install ${missing}.`];
  return trusted === false ? ["The hooks are not trusted yet", setup.notes?.install ?? ""] : [];
}

function shellFor({ hooks }: AgentSetup, command: string): string[] | null {
  return hooks && hooks.shape !== "plugin" ? platformSetup.inAgentShell(command, hooks) : null;
}
