// Gemini names the pid of a command that it moves to the background, and tells nothing of its end.
import type { Fact } from "../../sessions/signal.ts";
import type { AdapterContext } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { ExtraSource } from "../define-agent.ts";
import { asText } from "../fields.ts";

const MOVED = /^Command moved to background \(PID: (\d{1,9})\)/;

/** The task that a shell call's result tells of. Its id is the pid. */
export function movedToBackground(result: unknown): Fact[] {
  const [, id] = MOVED.exec(asText(result)) ?? [];
  return id ? [{ kind: "task", task: { id, kind: "command" }, running: true }] : [];
}

/** Ends each such task once its process has gone. */
export function backgroundCommands<Memory>(
  context: AdapterContext,
  conversations: Conversations<Memory>,
): ExtraSource<Memory> {
  return {
    reconcile() {
      for (const followed of conversations.values())
        for (const task of followed.evidence?.tasks ?? []) {
          if (task.kind !== "command" || context.identify(Number(task.id))) continue;
          followed.emit({ at: context.now(), source: "process" }, [
            { kind: "task", task, running: false },
          ]);
        }
    },
  };
}
