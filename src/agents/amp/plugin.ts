import type { PluginHelpers } from "../plugins/helpers.ts";
import type { Outbox } from "../plugins/outbox.ts";

interface AmpEvent {
  thread?: { id?: string };
  status?: string;
  messages?: { role: string; content: { type: string; text?: string }[] }[];
}

interface AmpContext {
  thread?: { state?: { subscribe(onNext: (state: string) => void): { unsubscribe(): void } } };
}

export interface Amp {
  on(event: string, handler: (event: AmpEvent, context?: AmpContext) => void): void;
}

/**
 * Runs inside Amp. `tool.call` is left alone, since its handler is asked for a verdict.
 * Its source is copied into the plugin file: it may use nothing from outside its own body.
 */
export function ampPlugin(outbox: Outbox, { replyEnding }: PluginHelpers): (amp: Amp) => void {
  /** For each thread in mid-turn, the subscription that tells of its approvals. */
  const subscriptions = new Map<string | undefined, { unsubscribe(): void } | undefined>();

  function forward(type: string, event: AmpEvent, context: AmpContext | undefined): void {
    const id = event.thread?.id;
    const send = (fields: object): void =>
      outbox.send({ thread: { id }, cwd: process.cwd(), ...fields });
    const reply = event.messages?.findLast(({ role }) => role === "assistant");
    const text = reply?.content.findLast((block) => block.type === "text")?.text;
    const ending = text ? replyEnding(text) : undefined;
    send({ type, status: event.status, asks: ending?.asks, ending: ending?.kind });
    if (type === "session.start") return;
    subscriptions.get(id)?.unsubscribe();
    subscriptions.delete(id);
    if (type !== "agent.start") return;
    const tell = (state: string): void => send({ type: "thread.state", state });
    subscriptions.set(id, context?.thread?.state?.subscribe(tell));
  }

  return (amp) => {
    for (const type of ["session.start", "agent.start", "agent.end"]) {
      try {
        amp.on(type, (event, context) => {
          try {
            forward(type, event, context);
          } catch {
            // Nothing that goes wrong here may reach Amp.
          }
        });
      } catch {
        // A version that lacks this event still has the others.
      }
    }
  };
}
