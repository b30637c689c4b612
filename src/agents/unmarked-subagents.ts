// For agents whose subagents run the same hooks under ids of their own, and name no parent.
import { isTurnOpen } from "../sessions/evidence.ts";
import type { Conversation } from "../sessions/row.ts";
import type { Fact } from "../sessions/signal.ts";
import type { AdapterContext, HookCall } from "./agent.ts";
import type { ReadHook } from "./define-agent.ts";

/** The conversations of the caller's row. `id` finds a row that has no process. */
export function conversationsOf(
  context: AdapterContext,
  { host, process }: HookCall,
  id: string,
): readonly Conversation[] {
  return (
    context.rowOf({ agent: context.agent, host, conversation: id, process })?.conversations ?? []
  );
}

/** Whether a subagent can be at work for it. */
export function isBusy({ evidence }: Conversation): boolean {
  if (evidence.closed) return false;
  return (isTurnOpen(evidence) && !evidence.silentAt) || evidence.tasks.length > 0;
}

/** Goes ahead of a prompt, since no hook tells that a closed conversation is resumed. */
export function reopened({ followed }: ReadHook<unknown>): Fact[] {
  return followed.evidence?.closed ? [{ kind: "opened", again: true }] : [];
}
