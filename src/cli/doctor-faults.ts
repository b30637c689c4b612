// What `doctor` says is wrong with an agent, and how to fix it.

import type { AdapterHealth } from "../engine/runner.ts";
import type { Source } from "../sessions/signal.ts";
import type { AgentReport, ProfileReport } from "../setup/inspect.ts";

export interface Fault {
  detail: string;
  remedy: string;
}

/** The first thing that keeps an agent's hooks from working. */
export function setupFault(report: AgentReport): Fault | null {
  const { setup, profiles, missingProgram } = report;
  const install = ({ overridden }: ProfileReport): string => {
    const without = overridden && setup.override ? ` without ${setup.override.variable}` : "";
    return `run \`beckon install ${setup.agent}\`${without}.`;
  };
  for (const profile of profiles) {
    const detail = problemOf(profile);
    if (!detail) continue;
    if (profile.fault?.kind === "switched-off")
      return { detail, remedy: "Take that out, and start the agent again." };
    const first = profile.fault?.kind === "unusable" ? "With the file in order" : "To fix that";
    return { detail, remedy: `${first}, ${install(profile)}` };
  }
  const bare = profiles.find(({ installed }) => !installed);
  if (bare) {
    const detail = `No hooks are installed in ${bare.folder}`;
    return { detail, remedy: `To add them, ${install(bare)}` };
  }
  if (report.scriptIsMissing)
    return { detail: "The hook script is missing", remedy: "Run `beckon start`, which writes it." };
  if (missingProgram)
    return { detail: `The hooks need ${missingProgram}`, remedy: `Install ${missingProgram}.` };
  if (report.trusted === false)
    return { detail: "The hooks are not trusted yet", remedy: setup.notes?.install ?? "" };
  return null;
}

export function problemOf({ file, fault }: ProfileReport): string | null {
  switch (fault?.kind) {
    case undefined:
      return null;
    case "out-of-date":
      return `The hooks in ${file} are out of date`;
    case "switched-off": {
      const how = typeof fault.off === "string" ? `lists "${fault.off}"` : `is ${fault.off}`;
      return `No hook runs, since "${fault.setting}" ${how} in ${fault.file}`;
    }
    case "replaced":
      return `The hooks in ${fault.file} replace Beckon's for the same events`;
    case "unusable":
      return `${file} cannot be used: ${fault.cause}`;
  }
}

export function lostCallFault(agent: string): Fault {
  return {
    detail: "A call through the installed hook did not arrive",
    remedy: `Run \`beckon install ${agent}\`, and check that curl works.`,
  };
}

const UPGRADE =
  "The other sources carry on. Upgrade Beckon, or report this with the agent's version.";

export function sourceFaults(faults: AdapterHealth["faults"]): Fault[] {
  return Object.entries(faults).map(([source, what]) => ({
    detail: `Its ${source} ${source === "adapter" ? "failed" : "is not understood"}: ${what}`,
    remedy: UPGRADE,
  }));
}

export function quietFault(source: Source, { setup }: AgentReport): Fault {
  const what = source === "hook" ? "hooks have" : `${source} has`;
  const restart = setup.notes?.install ?? "Restart any session that is older than its hooks.";
  return {
    detail: `Its ${what} told nothing of a session's last turns`,
    remedy: source === "hook" ? `The other sources carry on. ${restart}` : UPGRADE,
  };
}
