import type { AdapterContext, HookCall } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { AgentDefinition, ReadHook } from "../define-agent.ts";
import { stampOf, subjectOf } from "../read-hook.ts";
import { attachedTerminals } from "./attached-terminals.ts";
import { eventSchema, factsOf, type OpencodeState } from "./events.ts";

const MAX_CHILDREN = 2000;

/** The part of an agent's definition that opencode shares with its forks. */
export const opencodeProtocol: Pick<
  AgentDefinition<OpencodeState>,
  "memory" | "hooks" | "sources"
> = {
  memory: () => ({ queued: 0, costs: new Map() }),
  hooks: eventParser,
  sources: [attachedTerminals],
};

function eventParser(
  context: AdapterContext,
  conversations: Conversations<OpencodeState>,
): (call: HookCall) => ReadHook<OpencodeState> | null {
  /** The session at the top of each child session's line of parents. */
  const roots = new Map<string, string>();

  return (call) => {
    const { type, at, root, directory, properties } = eventSchema.parse(call.payload);
    const event = type ?? call.event ?? "";
    const stamp = stampOf(call, at);
    const isAboutProcess = event === "plugin.init" || event === "dispose";
    if (isAboutProcess && call.process) {
      const followed = conversations
        .get(subjectOf(call, context, undefined, false))
        .startedIn(directory);
      const kind = event === "dispose" ? "left" : "opened";
      return { followed, event, payload: {}, stamp, facts: () => [{ kind }] };
    }
    const info = event.startsWith("session.") ? properties?.info : undefined;
    const session = properties?.sessionID ?? info?.id;
    if (!properties || !session) return null;
    if (info?.parentID) roots.set(session, roots.get(info.parentID) ?? info.parentID);
    if (roots.size > MAX_CHILDREN) roots.delete(roots.keys().next().value ?? "");
    const conversation = root ?? roots.get(session) ?? session;
    const followed = conversations
      .get(subjectOf(call, context, conversation, false))
      .startedIn(directory ?? info?.directory);
    const actor = conversation === session ? undefined : session;
    return {
      followed,
      event,
      payload: {},
      stamp,
      facts() {
        const facts = factsOf(event, properties, followed.memory, actor, followed.cwd, stamp.at);
        if (call.server) facts.push({ kind: "details", details: { server: call.server } });
        return facts;
      },
    };
  };
}
