import { existsSync } from "node:fs";
import type { Adapter, AdapterContext } from "../agent.ts";
import { Conversations } from "../conversations.ts";
import { LONG_AGO } from "../followed-conversation.ts";
import { profileWatches } from "../profile-watches.ts";
import { readHook } from "../read-hook.ts";
import { onlyTerminalIn } from "./binding.ts";
import { Editors, editorsServers } from "./editors.ts";
import { dialect, factsOfHook } from "./hooks.ts";
import { Locks, locksIn } from "./locks.ts";
import { freshMemory } from "./memory.ts";
import { indexIn, Names } from "./names.ts";
import { rollout } from "./rollout.ts";
import { SharedServer, socketIn } from "./shared-server.ts";

/** Joins Codex's four sources: the shared server's feed, lock files, rollouts and hooks. */
export function adapt(context: AdapterContext): Adapter {
  const conversations = new Conversations(context, freshMemory, rollout);
  const lifecycle = conversations.lifecycle();
  const locks = new Locks(context, conversations);
  const editors = new Editors(context, conversations);
  const servers = new Map<string, SharedServer>();
  let isFirstPass = true;

  function readProfile(profile: string): void {
    const threads = locks.read(profile, (thread) => !!servers.get(profile)?.holds(thread));
    editors.adopt(profile, threads);
    // The server takes its name from its first client, so Beckon waits until a terminal was there.
    if (threads.length === 0 || servers.has(profile) || !existsSync(socketIn(profile))) return;
    const forget = (): void => void servers.delete(profile);
    servers.set(profile, new SharedServer(context, conversations, profile, isFirstPass, forget));
  }
  const watches = profileWatches(context, locksIn, readProfile);
  const names = new Names(context, conversations);
  const indexWatches = profileWatches(context, indexIn, (profile) => names.read(profile));

  return {
    ...lifecycle,
    hook(call) {
      const hook = readHook(call, dialect, context, conversations);
      if (!hook) return undefined;
      const { followed, event, payload, stamp } = hook;
      const { inFeed } = followed.memory;
      // The feed tells when a thread is loaded and unloaded, and in the right order.
      if (inFeed && event.startsWith("Session")) return followed.subject;

      const goesOn = event !== "SessionEnd";
      const editorsServer = call.server && editors.isServer(call.server) ? call.server : null;
      const needsTerminal = call.server && !editorsServer && !inFeed && !followed.subject.process;
      if (goesOn && needsTerminal)
        followed.subject = { ...followed.subject, process: onlyTerminalIn(context, payload.cwd) };
      // SessionStart comes with the first prompt, when the rollout has already begun the turn.
      // Those earlier lines count, and they tell who reviews requests.
      const willFollow = call.host === null && payload.transcript_path && !followed.hasTranscript;
      if (goesOn && willFollow) followed.emit({ ...stamp, at: LONG_AGO }, [{ kind: "opened" }]);
      // SubagentStop names the parent's rollout, and a subagent's other hooks name its own.
      const writer = event === "SubagentStop" ? undefined : payload.agent_id;
      followed.followTranscript(payload.transcript_path, writer);
      followed.catchUp();

      const facts = factsOfHook(hook);
      if (call.server) facts.push({ kind: "details", details: { server: call.server } });
      followed.emit(stamp, facts);
      if (editorsServer) editors.show(followed, editorsServer);
      return followed.subject;
    },
    reconcile() {
      watches.update();
      indexWatches.update();
      names.tellRows();
      // A rollout can appear, and a lost server come back, with no change among the locks.
      const anyRuns = context.running().length > 0 || editorsServers(context).length > 0;
      if (!isFirstPass && anyRuns) context.profiles().forEach(readProfile);
      isFirstPass = false;
      lifecycle.reconcile();
    },
    processDied(process) {
      lifecycle.processDied(process);
      names.tellRows();
    },
    stop() {
      watches.close();
      indexWatches.close();
      for (const server of servers.values()) server.close();
      lifecycle.stop();
    },
  };
}
