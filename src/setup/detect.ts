import { existsSync } from "node:fs";
import type { AgentSetup } from "../agents/agent-setup.ts";
import { SETUPS } from "../agents/catalog.ts";
import { userHome } from "../platform/paths.ts";
import { UsageError } from "../system/errors.ts";
import { findProgram, run } from "../system/run.ts";
import { parseVersion } from "./plan.ts";
import { profileFolders } from "./profiles.ts";

/** Agents with a program on PATH, or with a profile: an editor's extension has no program there. */
export function detectAgents(): AgentSetup[] {
  return SETUPS.filter(
    (setup) =>
      programOf(setup) !== null || profileFolders(setup.agent).some((folder) => existsSync(folder)),
  );
}

export function namedAgents(names: readonly string[]): AgentSetup[] {
  return [...new Set(names.map((name) => name.toLowerCase()))].map((name) => {
    const setup = SETUPS.find(({ agent }) => agent === name);
    if (!setup)
      throw new UsageError(
        `Unknown agent "${name}". The agents are ${SETUPS.map(({ agent }) => agent).join(", ")}.`,
      );
    return setup;
  });
}

export async function versionOf(setup: AgentSetup): Promise<string | null> {
  const program = programOf(setup);
  if (!program) return null;
  const { ok, stdout } = await run([program, "--version"], { timeoutMs: 30_000, cwd: userHome() });
  return ok ? parseVersion(stdout) : null;
}

function programOf({ programs }: AgentSetup): string | null {
  return programs.map((name) => findProgram(name)).find(Boolean) ?? null;
}
