import type { PluginHelpers } from "../plugins/helpers.ts";
import type { Outbox } from "../plugins/outbox.ts";

interface PiMessage {
  role?: string;
  stopReason?: string;
  errorMessage?: string;
  content?: { text?: string }[];
  usage?: { cost?: { total?: number } };
}

interface PiEvent {
  reason?: string;
  kind?: string;
  outcome?: string;
  aborted?: boolean;
  isError?: boolean;
  toolCallId?: string;
  toolName?: string;
  args?: unknown;
  streamingBehavior?: string;
  willContinue?: boolean;
  message?: PiMessage;
  messages?: PiMessage[];
}

interface PiContext {
  cwd?: string;
  mode?: string;
  hasPendingMessages?(): boolean;
  getContextUsage?(): { percent: number | null } | undefined;
  sessionManager?: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getSessionName?(): string | undefined;
    /** A message holds its cost, and a compaction its own. */
    getEntries?(): (Pick<PiMessage, "usage"> & { message?: PiMessage })[];
  };
}

export interface Pi {
  on(event: string, handler: (event: PiEvent, context: PiContext) => Promise<unknown>): void;
}

/**
 * Runs inside pi, and sends its events cut down to status. pi awaits every handler, and exits on
 * an unhandled rejection (1.10.0).
 * Its source is copied into the plugin file: it may use nothing from outside its own body.
 */
export function piPlugin(
  outbox: Outbox,
  { safeArguments, replyEnding }: PluginHelpers,
): (pi: Pi) => void {
  const EVENTS = `project_trust session_start session_shutdown input agent_start turn_end
    agent_before_settle agent_settled tool_execution_start tool_execution_end ui_prompt_start
    ui_prompt_end session_before_compact session_compact session_compact_failed
    session_info_changed`.split(/\s+/);
  const FORK_EVENTS = `agent_end session_switch session_branch tool_approval_requested
    tool_approval_resolved`.split(/\s+/);

  async function forward(type: string, event: PiEvent, context: PiContext): Promise<void> {
    const { reason, kind, outcome, aborted, isError, toolCallId, toolName, streamingBehavior } =
      event;
    const answer = event.message ?? event.messages?.findLast(({ role }) => role === "assistant");
    const isReply = type === "turn_end" && answer?.stopReason === "stop";
    const reply = isReply ? answer.content?.findLast(({ text }) => text)?.text : undefined;
    const ending = reply ? replyEnding(reply) : undefined;
    const isAtRest = type === "session_start" || type === "agent_settled";
    const entries = isAtRest ? context.sessionManager?.getEntries?.() : undefined;
    const costs = entries?.map((entry) => (entry.message ?? entry).usage?.cost?.total ?? 0);
    outbox.send({
      costUsd: costs?.reduce((sum, usd) => sum + usd, 0) || undefined,
      asks: ending?.asks,
      ending: ending?.kind,
      stopReason: answer?.stopReason,
      statusCode: Number(/^\d{3}\b/.exec(answer?.errorMessage ?? "")?.[0]) || undefined,
      willContinue: event.willContinue,
      ...{ type, reason, kind, outcome, aborted, isError, toolCallId, toolName, streamingBehavior },
      args: event.args === undefined ? undefined : safeArguments(event.args),
      message:
        type === "turn_end"
          ? { usage: { cost: { total: event.message?.usage?.cost?.total } } }
          : undefined,
      ctx: {
        cwd: context.cwd,
        mode: context.mode,
        sessionId: context.sessionManager?.getSessionId(),
        sessionFile: context.sessionManager?.getSessionFile(),
        sessionName: context.sessionManager?.getSessionName?.(),
        hasPendingMessages: context.hasPendingMessages?.(),
        contextUsage: { percent: context.getContextUsage?.()?.percent },
      },
    });
    // What is still on its way when this handler returns is lost.
    if (type === "session_shutdown") await outbox.drain();
  }

  return (pi) => {
    for (const type of [...EVENTS, ...FORK_EVENTS]) {
      const reply = type === "project_trust" ? { trusted: "undecided" } : undefined;
      try {
        pi.on(type, (event, context) =>
          forward(type, event, context).then(
            () => reply,
            () => reply,
          ),
        );
      } catch {
        // A version that lacks this event still has the others.
      }
    }
  };
}
