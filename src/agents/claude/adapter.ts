import { existsSync } from "node:fs";
import { sep } from "node:path";
import type { Adapter, AdapterContext } from "../agent.ts";
import { Conversations } from "../conversations.ts";
import { profileWatches } from "../profile-watches.ts";
import { type ReadHook, readHook } from "../read-hook.ts";
import { dialect, factsOfHook } from "./hooks.ts";
import { freshMemory, type Memory } from "./memory.ts";
import { reopening } from "./reopen.ts";
import { ID } from "./status-entry.ts";
import { statusFolderIn } from "./status-files.ts";
import { StatusSignals } from "./status-signals.ts";
import { transcript } from "./transcript.ts";

/** A busy session's transcript is read once a second. */
const TICKS_PER_POLL = 2;

/** Joins Claude's three sources: status files, transcripts and hooks. */
export function adapt(context: AdapterContext): Adapter {
  const conversations = new Conversations(context, freshMemory, transcript);
  const lifecycle = conversations.lifecycle();
  const status = new StatusSignals(context, conversations);
  const { files, jobs } = status;
  const readFolder = (profile: string): void => files.readFolder(profile);
  const watches = profileWatches(context, statusFolderIn, readFolder);
  let ticks = 0;

  return {
    resume: lifecycle.resume,
    holdsNoSession: (process) => jobs.holdsNoSession(process),
    hook(call) {
      const local = call.host === null ? call.process : null;
      if (local) files.readProcess(local);
      if (local && jobs.holdsNoSession(local)) return undefined;
      const hook = readHook(call, dialect, context, conversations);
      if (!hook) return undefined;
      const { followed, payload, stamp } = hook;
      followed.catchUp();
      followed.emit(stamp, factsOfHook(hook, call));
      if (payload.agent_id) followSubagent(hook);
      else followMain(hook, !!local && !!files.of(local), context);
      return followed.subject;
    },
    tick() {
      if (++ticks % TICKS_PER_POLL !== 0) return;
      for (const followed of conversations.values()) if (followed.isPolled) followed.catchUp();
    },
    reconcile() {
      watches.update();
      // A folder that is fixed sends no event.
      if (files.hasFaults) context.profiles().forEach(readFolder);
      jobs.reconcile();
      lifecycle.reconcile();
    },
    processDied(process) {
      lifecycle.processDied(process);
      status.processDied(process);
    },
    stop() {
      watches.close();
      lifecycle.stop();
    },
  };
}

/** Takes the transcript that a hook names. With no status file, that also tells of a move. */
function followMain(
  { followed, payload, stamp }: ReadHook<Memory>,
  hasStatusFile: boolean,
  context: AdapterContext,
): void {
  const { memory, subject } = followed;
  const { transcript_path: path, session_id: sessionId = "", cwd } = payload;
  if (!path) return;
  const hasMoved = !hasStatusFile && (memory.namedTranscript ?? path) !== path;
  memory.namedTranscript = path;
  if (hasMoved) followed.movedTo(cwd, path);
  if (subject.host !== null || path === followed.transcriptPath) return;
  if (followed.hasTranscript) {
    // The path that was derived from the status file's folder can be wrong.
    if (existsSync(path)) followed.movedTo(followed.cwd, path);
    return;
  }
  followed.followTranscript(path);
  const profile = context.profiles().find((folder) => path.startsWith(folder + sep));
  if (profile && !hasStatusFile && ID.test(sessionId))
    followed.emit(stamp, [reopening(context, profile, { sessionId })]);
}

/** A subagent's own transcript tells of its tools, for captions and collisions. */
function followSubagent({ followed, event, payload }: ReadHook<Memory>): void {
  const main = followed.transcriptPath;
  const below = `${sep}subagents${sep}agent-${payload.agent_id}.jsonl`;
  const path = main?.replace(/\.jsonl$/, () => below);
  if (!path) return;
  if (event === "SubagentStart") followed.followTranscript(path, payload.agent_id);
  if (event === "SubagentStop") followed.stopFollowing(path);
}
