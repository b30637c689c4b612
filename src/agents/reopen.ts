import { platform } from "../platform/current.ts";
import type { Fact, Surroundings } from "../sessions/signal.ts";
import type { AdapterContext } from "./agent.ts";
import type { AgentSetup } from "./agent-setup.ts";

/** Tells how a session is opened again. A new terminal has to be told of a profile's variable. */
export function reopenedBy(
  { command, startsAgent }: NonNullable<Surroundings["reopen"]>,
  { override }: AgentSetup,
  profile: string,
  context: AdapterContext,
): Fact {
  const [defaultProfile] = context.profiles();
  const needsVariable = override && profile !== defaultProfile && platform.posix;
  const prefix = needsVariable ? ["env", `${override.variable}=${profile}`] : [];
  const reopen = { command: [...prefix, ...command], startsAgent };
  return { kind: "placed", surroundings: { reopen } };
}
