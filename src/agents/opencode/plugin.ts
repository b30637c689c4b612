import type { PluginHelpers } from "../plugins/helpers.ts";
import type { Outbox } from "../plugins/outbox.ts";

interface BusEvent {
  type: string;
  properties?: {
    sessionID?: string;
    id?: string;
    requestID?: string;
    permission?: string;
    metadata?: unknown;
    status?: { type: string; next?: number };
    error?: { name: string; data?: { statusCode?: number } };
    part?: {
      type: string;
      text?: string;
      time?: { end?: number };
      tool?: string;
      callID?: string;
      state?: { status: string; input?: unknown };
    };
    info?: {
      id: string;
      role?: string;
      parentID?: string;
      finish?: string;
      summary?: unknown;
      cost?: number;
      tokens?: { total?: number };
    };
  };
}

interface ChatParams {
  sessionID?: string;
  agent?: string;
  model?: { limit?: { context?: number } };
}

export interface OpencodeHooks {
  event(input: { event: BusEvent }): Promise<void>;
  "chat.message"(input: { sessionID?: string }): Promise<void>;
  "chat.params"(input: ChatParams): Promise<void>;
  dispose(): Promise<void>;
}

/**
 * Runs inside opencode, and sends its events cut down to status. A hook that throws kills the turn
 * (1.19.5), so each one is guarded.
 * Its source is copied into the plugin file: it may use nothing from outside its own body.
 */
export function opencodePlugin(
  outbox: Outbox,
  { safeArguments, replyEnding }: PluginHelpers,
): (input: { directory?: string }) => Promise<OpencodeHooks> {
  function statusOf({ type, properties = {} }: BusEvent): object | null {
    const { id, requestID, permission, metadata, status, error, part, info } = properties;
    if (/^(permission|question)\./.test(type))
      return { id, requestID, permission, metadata: safeArguments(metadata) };
    if (type === "session.status") return { status: { type: status?.type, next: status?.next } };
    if (type === "session.error")
      return { error: { name: error?.name, data: { statusCode: error?.data?.statusCode } } };
    if (/^session\.(created|updated|deleted)$/.test(type))
      return { info: { id: info?.id, parentID: info?.parentID, cost: info?.cost } };
    if (type === "message.updated" && info?.role === "assistant") {
      return {
        info: {
          role: info.role,
          finish: info.finish,
          summary: info.summary === true,
          tokens: { total: info.tokens?.total },
        },
      };
    }
    if (type !== "message.part.updated") return null;
    // Only an answer's text has a time, and that has an end once the text is whole.
    if (part?.type === "text" && part.text && part.time?.end) {
      const { asks, kind } = replyEnding(part.text);
      return { part: { type: "text", asks, ending: kind } };
    }
    if (part?.type !== "tool" || !part.state || part.state.status === "pending") return null;
    // A running command repeats its part with each piece of output.
    const step = `${part.callID} ${part.state.status}`;
    if (step === lastStep) return null;
    lastStep = step;
    return {
      part: {
        type: "tool",
        tool: part.tool,
        callID: part.callID,
        state: { status: part.state.status, input: safeArguments(part.state.input) },
      },
    };
  }
  let lastStep = "";
  // Each event of a child names its root, so that a Beckon started later does not take the child
  // for a session.
  const roots = new Map<string | undefined, string>();

  return async (context) => {
    const send = (
      type: string,
      properties: Record<string, unknown> & { sessionID?: string | undefined } = {},
    ): void =>
      outbox.send({
        type,
        properties,
        root: roots.get(properties.sessionID),
        directory: context?.directory,
      });
    const guarded =
      <T>(handle: (input: T) => unknown) =>
      async (input?: T): Promise<void> => {
        try {
          await handle(input as T);
        } catch {}
      };
    await guarded(() => send("plugin.init"))();
    return {
      event: guarded(({ event }: { event: BusEvent }) => {
        const info = event.type.startsWith("session.") ? event.properties?.info : undefined;
        if (info?.parentID) roots.set(info.id, roots.get(info.parentID) ?? info.parentID);
        const status = statusOf(event);
        if (status) send(event.type, { sessionID: event.properties?.sessionID, ...status });
      }),
      "chat.message": guarded(({ sessionID }: ChatParams) => send("chat.message", { sessionID })),
      "chat.params": guarded(({ sessionID, agent, model }: ChatParams) => {
        if (agent !== "title")
          send("chat.params", { sessionID, contextLimit: model?.limit?.context });
      }),
      dispose: guarded(() => {
        send("dispose");
        return outbox.drain();
      }),
    };
  };
}
