import type { Outbox } from "../plugins/outbox.ts";
import type { SafeArguments } from "../safe-arguments.ts";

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
  message?: { usage?: { cost?: { total?: number } } };
}

interface PiContext {
  cwd?: string;
  mode?: string;
  hasPendingMessages?(): boolean;
  getContextUsage?(): { percent: number | null } | undefined;
  sessionManager?: { getSessionId(): string; getSessionFile(): string | undefined };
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
  safe: (input: unknown) => SafeArguments,
): (pi: Pi) => void {
  const EVENTS = `project_trust session_start session_shutdown input agent_start turn_end
    agent_before_settle agent_settled tool_execution_start tool_execution_end ui_prompt_start
    ui_prompt_end session_before_compact session_compact session_compact_failed`.split(/\s+/);

  async function forward(type: string, event: PiEvent, context: PiContext): Promise<void> {
    const { reason, kind, outcome, aborted, isError, toolCallId, toolName, streamingBehavior } =
      event;
    outbox.send({
      ...{ type, reason, kind, outcome, aborted, isError, toolCallId, toolName, streamingBehavior },
      args: event.args === undefined ? undefined : safe(event.args),
      message:
        type === "turn_end"
          ? { usage: { cost: { total: event.message?.usage?.cost?.total } } }
          : undefined,
      ctx: {
        cwd: context.cwd,
        mode: context.mode,
        sessionId: context.sessionManager?.getSessionId(),
        sessionFile: context.sessionManager?.getSessionFile(),
        hasPendingMessages: context.hasPendingMessages?.(),
        contextUsage: { percent: context.getContextUsage?.()?.percent },
      },
    });
    // What is still on its way when this handler returns is lost.
    if (type === "session_shutdown") await outbox.drain();
  }

  return (pi) => {
    for (const type of EVENTS) {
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
