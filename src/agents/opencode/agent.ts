import type { Adapter, AdapterContext, Agent } from "../agent.ts";
import { Conversations } from "../conversations.ts";
import { stampOf, subjectOf } from "../read-hook.ts";
import { subcommands } from "../subcommands.ts";
import { eventSchema, factsOf, type Memory } from "./events.ts";
import { opencodeSetup } from "./setup.ts";

export const opencode: Agent = {
  name: "opencode",
  label: "opencode",
  setup: opencodeSetup,
  program: {
    names: ["opencode", ".opencode"],
    headless: /^run( |$)/,
    server: /^(serve|web|acp)( |$)/,
    utility: subcommands(`agent attach auth completion db debug export github import mcp models
      plugin providers session stats uninstall upgrade x`),
    plugin: true,
  },
  resumeCommand: ["opencode", "--session"],
  blindSpots: [
    "/new shows only at the next prompt",
    "A session under `opencode serve` is not bound to its terminal",
  ],
  adapt,
};

const MAX_CHILDREN = 2000;

function adapt(context: AdapterContext): Adapter {
  const conversations = new Conversations<Memory>(context, () => ({ queued: 0, costs: new Map() }));
  /** The session at the top of each child session's line of parents. */
  const roots = new Map<string, string>();

  return {
    ...conversations.lifecycle(),
    hook(call) {
      const { type: named, at, root, directory, properties } = eventSchema.parse(call.payload);
      const type = named ?? call.event ?? "";
      const stamp = stampOf(call, at);
      const isAboutProcess = type === "plugin.init" || type === "dispose";
      if (isAboutProcess && call.process) {
        const followed = conversations
          .get(subjectOf(call, context, undefined, false))
          .startedIn(directory);
        followed.emit(stamp, [{ kind: type === "dispose" ? "left" : "opened" }]);
        return followed.subject;
      }
      const info = type.startsWith("session.") ? properties?.info : undefined;
      const session = properties?.sessionID ?? info?.id;
      if (!properties || !session) return undefined;
      if (info?.parentID) roots.set(session, roots.get(info.parentID) ?? info.parentID);
      if (roots.size > MAX_CHILDREN) roots.delete(roots.keys().next().value ?? "");
      const conversation = root ?? roots.get(session) ?? session;
      const followed = conversations
        .get(subjectOf(call, context, conversation, false))
        .startedIn(directory ?? info?.directory);
      const actor = conversation === session ? undefined : session;
      const facts = factsOf(type, properties, followed.memory, actor, followed.cwd, stamp.at);
      if (call.server) facts.push({ kind: "details", details: { server: call.server } });
      followed.emit(stamp, facts);
      return followed.subject;
    },
  };
}
