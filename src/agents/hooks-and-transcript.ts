import type { Fact } from "../sessions/signal.ts";
import type { Adapter, AdapterContext, HookCall } from "./agent.ts";
import type { Conversations } from "./conversations.ts";
import type { Calls } from "./dialect.ts";
import { type Dialect, type ReadHook, readHook } from "./read-hook.ts";

export interface HookReader<Memory> {
  dialect: Dialect;
  /** The transcript of the hook's conversation, where the payload's `transcript_path` is not it. */
  transcriptOf?(hook: ReadHook<Memory>): string | undefined;
  /** What a hook means, in the light of what the transcript has told. */
  factsOf(hook: ReadHook<Memory>, raw: HookCall["payload"]): Fact[];
}

/** The adapter of an agent whose hooks bring the news, and whose transcript fills their gaps. */
export function hooksAndTranscript<Memory extends Calls>(
  context: AdapterContext,
  conversations: Conversations<Memory>,
  { dialect, transcriptOf, factsOf }: HookReader<Memory>,
): Adapter {
  return {
    ...conversations.lifecycle(),
    hook(call) {
      const hook = readHook(call, dialect, context, conversations);
      if (!hook) return undefined;
      const { followed, payload, stamp } = hook;
      followed.catchUp();
      followed.emit(stamp, factsOf(hook, call.payload));
      if (!followed.hasTranscript && followed.subject.host === null)
        followed.followTranscript(transcriptOf ? transcriptOf(hook) : payload.transcript_path);
      return followed.subject;
    },
  };
}
