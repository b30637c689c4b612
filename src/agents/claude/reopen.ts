import type { Fact } from "../../sessions/signal.ts";
import type { AdapterContext } from "../agent.ts";
import { reopenedBy } from "../reopen.ts";
import { claudeSetup } from "./setup.ts";

/** The command that attaches to a job, or that resumes any other session. */
export function reopening(
  context: AdapterContext,
  profile: string,
  { sessionId, jobId }: { sessionId: string; jobId?: string | undefined },
): Fact {
  const command = jobId ? ["claude", "attach", jobId] : ["claude", "--resume", sessionId];
  return reopenedBy({ command, startsAgent: !jobId }, claudeSetup, profile, context);
}
