import { existsSync } from "node:fs";
import { sep } from "node:path";
import type { ProcessId } from "../../sessions/signal.ts";
import type { AdapterContext, HookCall } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { ExtraSource, ReadHook } from "../define-agent.ts";
import { valueAt } from "../fields.ts";
import { profileWatches } from "../profile-watches.ts";
import type { ClaudeState } from "./memory.ts";
import { reopening } from "./reopen.ts";
import { ID } from "./status-entry.ts";
import { statusFolderIn } from "./status-files.ts";
import { StatusSignals } from "./status-signals.ts";

/** A busy session's transcript is read once a second. */
const TICKS_PER_POLL = 2;

/** The status files, and the choice of transcripts, which depends on them. */
export function statusSource(
  context: AdapterContext,
  conversations: Conversations<ClaudeState>,
): ExtraSource<ClaudeState> {
  const status = new StatusSignals(context, conversations);
  const { files, jobs } = status;
  const readFolder = (profile: string): void => files.readFolder(profile);
  const watches = profileWatches(context, statusFolderIn, readFolder);
  let ticks = 0;

  return {
    holdsNoSession: (process) => jobs.holdsNoSession(process),
    route(call) {
      const local = localCaller(call);
      if (!local) return call;
      files.readProcess(local);
      const { sessionId, sessionSince } = files.of(local)?.entry ?? {};
      // A file that has followed one `/clear` names the present session, so another's hook is late.
      const isOfAnother = !!sessionSince && valueAt(call.payload, "session_id") !== sessionId;
      return isOfAnother || jobs.holdsNoSession(local) ? undefined : call;
    },
    afterFacts(hook, call) {
      const local = localCaller(call);
      if (hook.payload.agent_id) followSubagent(hook);
      else followMain(hook, !!local && !!files.of(local), context);
    },
    tick() {
      if (++ticks % TICKS_PER_POLL !== 0) return;
      for (const followed of conversations.values()) if (followed.isPolled) followed.catchUp();
    },
    reconcile() {
      watches.reconcile();
      // A folder that is fixed sends no event.
      if (files.hasFaults) context.profiles().forEach(readFolder);
      jobs.reconcile();
    },
    processDied: (process) => status.processDied(process),
    stop: watches.stop,
  };
}

function localCaller({ host, process }: HookCall): ProcessId | null {
  return host === null ? process : null;
}

/** Takes the transcript that a hook names. With no status file, that also tells of a move. */
function followMain(
  { followed, payload, stamp }: ReadHook<ClaudeState>,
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
function followSubagent({ followed, event, payload }: ReadHook<ClaudeState>): void {
  const main = followed.transcriptPath;
  const below = `${sep}subagents${sep}agent-${payload.agent_id}.jsonl`;
  const path = main?.replace(/\.jsonl$/, () => below);
  if (!path) return;
  if (event === "SubagentStart") followed.followTranscript(path, payload.agent_id);
  if (event === "SubagentStop") followed.stopFollowing(path);
}
