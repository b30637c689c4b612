import { dirname } from "node:path";
import { platform } from "../platform/current.ts";
import type { Fact, Surroundings } from "../sessions/signal.ts";
import type { AdapterContext } from "./agent.ts";
import type { AgentSetup } from "./agent-setup.ts";

/** Tells how a session is opened again. */
export function reopenedBy(
  { command, startsAgent }: NonNullable<Surroundings["reopen"]>,
  setup: Pick<AgentSetup, "override">,
  profile: string,
  context: AdapterContext,
): Fact {
  const reopen = { command: inProfile(command, setup, profile, context.profiles()), startsAgent };
  return { kind: "placed", surroundings: { reopen } };
}

/** A new terminal has to be told of any profile but the default one, which is the first. */
export function inProfile(
  command: string[],
  { override }: Pick<AgentSetup, "override">,
  profile: string | undefined,
  [defaultProfile]: readonly string[],
): string[] {
  if (!override || !profile || profile === defaultProfile || !platform.posix) return command;
  const value = override.below ? dirname(profile) : profile;
  return ["env", `${override.variable}=${value}`, ...command];
}
