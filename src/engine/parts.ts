import type { Roster } from "../sessions/roster.ts";
import type { AgentProcesses } from "./agent-processes.ts";
import type { Intake } from "./intake.ts";
import type { World } from "./world.ts";

/** What the files of this folder share. Nothing outside it is given these. */
export interface EngineParts {
  world: World;
  roster: Roster;
  processes: AgentProcesses;
  intake: Intake;
}
