import { existsSync } from "node:fs";
import type { ProcessId } from "../../sessions/signal.ts";
import type { AdapterContext, HookCall } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { ExtraSource } from "../define-agent.ts";
import { LONG_AGO } from "../followed-conversation.ts";
import { profileWatches } from "../profile-watches.ts";
import { onlyTerminalIn } from "./binding.ts";
import { Editors, editorsServers } from "./editors.ts";
import { Locks, locksIn } from "./locks.ts";
import type { CodexState } from "./memory.ts";
import { indexIn, Names } from "./names.ts";
import { SharedServer, socketIn } from "./shared-server.ts";

/** Which threads are loaded, where each is shown, and its name: by locks, feed and index. */
export function threads(
  context: AdapterContext,
  conversations: Conversations<CodexState>,
): ExtraSource<CodexState> {
  const locks = new Locks(context, conversations);
  const editors = new Editors(context, conversations);
  const servers = new Map<string, SharedServer>();
  let isFirstPass = true;

  function readProfile(profile: string): void {
    const loaded = locks.read(profile, (thread) => !!servers.get(profile)?.holds(thread));
    editors.adopt(profile, loaded);
    // The server takes its name from its first client, so Beckon waits until a terminal was there.
    if (loaded.length === 0 || servers.has(profile) || !existsSync(socketIn(profile))) return;
    const forget = (): void => void servers.delete(profile);
    servers.set(profile, new SharedServer(context, conversations, profile, isFirstPass, forget));
  }
  const watches = profileWatches(context, locksIn, readProfile);
  const names = new Names(context, conversations);
  const indexWatches = profileWatches(context, indexIn, (profile) => names.read(profile));

  const editorsServerOf = ({ server }: HookCall): ProcessId | null =>
    server && editors.isServer(server) ? server : null;

  return {
    beforeFacts({ followed, event, payload, stamp }, call) {
      const { inFeed } = followed.memory;
      // The feed tells when a thread is loaded and unloaded, and in the right order.
      if (inFeed && event.startsWith("Session")) return false;

      const goesOn = event !== "SessionEnd";
      const needsTerminal =
        call.server && !editorsServerOf(call) && !inFeed && !followed.subject.process;
      if (goesOn && needsTerminal)
        followed.subject = { ...followed.subject, process: onlyTerminalIn(context, payload.cwd) };
      // SessionStart comes with the first prompt, when the rollout has already begun the turn.
      // Those earlier lines count, and they tell who reviews requests.
      const willFollow = call.host === null && payload.transcript_path && !followed.hasTranscript;
      if (goesOn && willFollow) followed.emit({ ...stamp, at: LONG_AGO }, [{ kind: "opened" }]);
      // SubagentStop names the parent's rollout, and a subagent's other hooks name its own.
      const writer = event === "SubagentStop" ? undefined : payload.agent_id;
      followed.followTranscript(payload.transcript_path, writer);
      return true;
    },
    afterFacts({ followed }, call) {
      const server = editorsServerOf(call);
      if (server) editors.show(followed, server);
    },
    reconcile() {
      watches.reconcile();
      indexWatches.reconcile();
      names.tellRows();
      // A rollout can appear, and a lost server come back, with no change among the locks.
      const anyRuns = context.running().length > 0 || editorsServers(context).length > 0;
      if (!isFirstPass && anyRuns) context.profiles().forEach(readProfile);
      isFirstPass = false;
    },
    processDied: () => names.tellRows(),
    stop() {
      watches.stop();
      indexWatches.stop();
      for (const server of servers.values()) server.close();
    },
  };
}
