import type { Adapter, AdapterContext } from "../agent.ts";
import { Conversations } from "../conversations.ts";
import { profileWatches } from "../profile-watches.ts";
import { readHook } from "../read-hook.ts";
import { dialect, factsOfHook } from "./hooks.ts";
import { StatusFiles, statusFolderIn } from "./status-files.ts";
import { freshMemory, transcript } from "./transcript.ts";

/** Joins Claude's three sources: status files, transcripts and hooks. */
export function adapt(context: AdapterContext): Adapter {
  const conversations = new Conversations(context, freshMemory, transcript);
  const lifecycle = conversations.lifecycle();
  const statusFiles = new StatusFiles(context, conversations);
  const watches = profileWatches(context, statusFolderIn, (profile) =>
    statusFiles.readFolder(profile),
  );

  return {
    resume: lifecycle.resume,
    hook(call) {
      if (call.process && call.host === null) statusFiles.readProcess(call.process);
      const hook = readHook(call, dialect, context, conversations);
      if (!hook) return undefined;
      const { followed, payload, stamp } = hook;
      followed.catchUp();
      followed.emit(stamp, factsOfHook(hook, call));
      if (!payload.agent_id) followed.followTranscript(payload.transcript_path);
      return followed.subject;
    },
    reconcile() {
      watches.update();
      lifecycle.reconcile();
    },
    processDied(process) {
      lifecycle.processDied(process);
      statusFiles.readProcess(process);
    },
    stop() {
      watches.close();
      lifecycle.stop();
    },
  };
}
