// Tool calls as the transcripts tell of them. Where a status file exists, no hook reports a call.
import type { Fact } from "../../sessions/signal.ts";
import { reasonOfTool } from "../dialect.ts";
import { requestTextOf } from "../facts.ts";
import { remember } from "../read-hook.ts";
import type { ToolCall } from "../tool-calls.ts";
import { type ClaudeState, digestOf } from "./memory.ts";

const MAX_OPEN = 64;

/**
 * PermissionRequest names no call, and comes before the call's line. So the hook and the transcript
 * each derive the request's id from what is asked.
 */
export function requestIdOf({ actor = "", tool, input }: Omit<ToolCall, "id">): string {
  // The hook adds to the input of a tool that asks, and only one of those is open at a time.
  const target = reasonOfTool(tool) ? "" : (requestTextOf(input) ?? "");
  return `${actor}:${tool}:${digestOf(target)}`;
}

export function toolStarted(call: ToolCall, memory: ClaudeState): Fact[] {
  const { tools, requestIds, calls } = memory;
  const derivedId = requestIdOf(call);
  remember(memory.recorded, derivedId);
  const isKnownToHooks = calls.some(({ id }) => id === call.id);
  const requestId = isKnownToHooks ? call.id : derivedId;
  if (requestIds.size >= MAX_OPEN) for (const open of [requestIds, memory.answered]) open.clear();
  requestIds.set(call.id, requestId);
  const started = tools.start(call);
  const reason = reasonOfTool(call.tool);
  if (!reason) return started;
  return [...started, ...tools.ask(call.id, { id: requestId, reason, actor: call.actor })];
}

/** The user has approved or refused the call. */
export function toolAnswered(id: string, { requestIds, answered }: ClaudeState): Fact[] {
  const requestId = requestIds.get(id);
  if (requestId) answered.add(requestId);
  return [...new Set([id, requestId ?? id])].map((each) => ({
    kind: "answered",
    id: each,
  }));
}

export function toolEnded(
  id: string,
  succeeded: boolean,
  actor: string | undefined,
  { tools, requestIds, answered }: ClaudeState,
): Fact[] {
  const requestId = requestIds.get(id) ?? id;
  requestIds.delete(id);
  answered.delete(requestId);
  const ended = tools.end(id, succeeded, actor);
  return requestId === id ? ended : [...ended, { kind: "tool-ended", id: requestId, actor }];
}
