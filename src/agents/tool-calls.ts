import type { Ask, Fact } from "../sessions/signal.ts";
import { captionOf, editsOf, requested, requestTextOf } from "./facts.ts";

export interface ToolCall {
  id: string;
  tool: string | undefined;
  input: unknown;
  cwd?: string | undefined;
  /** The subagent that calls; none for the main agent. */
  actor?: string | undefined;
}

interface OpenCall extends Pick<ToolCall, "id" | "tool" | "actor"> {
  caption: string | undefined;
  requestText: string | undefined;
  /** What it will have edited if it succeeds. */
  edits: Fact[];
}

const MAX_OPEN = 64;

/** The tools that have started and not ended, for sources that name a call's input only once. */
export class ToolCalls {
  private open: OpenCall[] = [];

  /** The call that a request is most likely about, where it names none. */
  latest(matches: (call: OpenCall) => boolean = () => true): OpenCall | undefined {
    return this.open.findLast(matches);
  }

  start({ id, tool, input, cwd, actor }: ToolCall): Fact[] {
    const caption = captionOf(tool, input);
    const edits = editsOf(tool, input, cwd);
    const call = { id, tool, actor, caption, edits, requestText: requestTextOf(input) };
    this.open = [...this.open.filter((other) => other.id !== id), call].slice(-MAX_OPEN);
    return [{ kind: "tool-started", id, actor, caption }];
  }

  /** A request that concerns a call, described by it. */
  ask(callId: string | undefined, ask: Ask): Fact[] {
    const call = this.latest(({ id }) => id === callId);
    return [
      { kind: "asked", caption: call?.caption, ...ask },
      ...requested(ask.id, call?.requestText),
    ];
  }

  end(id: string, succeeded: boolean, actor?: string): Fact[] {
    const call = this.latest((each) => each.id === id);
    this.open = this.open.filter((other) => other !== call);
    return [{ kind: "tool-ended", id, actor }, ...(succeeded && call ? call.edits : [])];
  }

  clear(): void {
    this.open = [];
  }
}
