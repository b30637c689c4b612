import type { ProcessId, Subject } from "../sessions/signal.ts";
import type { AdapterContext } from "./agent.ts";

/** A local process of this agent, whichever conversation it shows. */
export function processSubject({ agent }: AdapterContext, process: ProcessId): Subject {
  return { agent, host: null, conversation: null, process };
}
