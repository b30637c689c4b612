import type { Outbox } from "../plugins/outbox.ts";

export interface Amp {
  on(event: string, handler: (event: { thread?: { id?: string }; status?: string }) => void): void;
}

/**
 * Runs inside Amp. `tool.call` is left alone, since its handler is asked for a verdict.
 * Its source is copied into the plugin file: it may use nothing from outside its own body.
 */
export function ampPlugin(outbox: Outbox): (amp: Amp) => void {
  return (amp) => {
    for (const type of ["session.start", "agent.start", "agent.end"]) {
      try {
        amp.on(type, (event) => {
          try {
            outbox.send({
              type,
              thread: { id: event.thread?.id },
              status: event.status,
              cwd: process.cwd(),
            });
          } catch {}
        });
      } catch {
        // A version that lacks this event still has the others.
      }
    }
  };
}
