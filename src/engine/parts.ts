import type { Roster } from "../sessions/roster.ts";
import type { AgentProcesses } from "./agent-processes.ts";
import type { Intake } from "./intake.ts";
import type { Profiles } from "./profiles.ts";
import type { World } from "./world.ts";

/** What the files of this folder share. Nothing outside it is given these. */
export interface EngineParts {
  world: World;
  roster: Roster;
  processes: AgentProcesses;
  profiles: Profiles;
  intake: Intake;
}
