// `open-sessions-state.json` lists the open sessions and whether each works. A lock in each one's
// folder names its process. A resumed session has none until its first prompt, so a log names it.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { ProcessId, Status } from "../../sessions/signal.ts";
import { parseJson } from "../../system/encoding.ts";
import { listFolder, readText } from "../../system/files.ts";
import type { AdapterContext } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { ExtraSource, ReadHook } from "../define-agent.ts";
import { flag, group, text, time } from "../fields.ts";
import { processSubject } from "../process-subject.ts";
import { profileWatches } from "../profile-watches.ts";
import { type TitleFile, titleReader } from "../title-file.ts";
import type { CopilotState } from "./transcript.ts";

const listSchema = z.record(
  z.string(),
  z.object({ openedAt: time, refreshedAt: time, working: flag }),
);

const workspaceSchema = group({ name: text, user_named: flag });

const LOG_NAME = /^process-\d+-(\d+)\.log$/;
const ON_SCREEN = /^\S+ \[INFO\] Registering foreground session: ([\w-]+)/gm;
const MAX_LOGS = 200;

const listIn = (profile: string): string => join(profile, "open-sessions-state.json");

function folderOf(profile: string, session: string): string | undefined {
  return /^[\w-]+$/.test(session) ? join(profile, "session-state", session) : undefined;
}

export function transcriptOf(
  { followed }: ReadHook<CopilotState>,
  context: AdapterContext,
): string | undefined {
  const session = followed.subject.conversation ?? "";
  const folders = context.profiles().flatMap((profile) => folderOf(profile, session) ?? []);
  const folder = folders.find((path) => existsSync(path));
  return folder && join(folder, "events.jsonl");
}

export function openSessions(
  context: AdapterContext,
  conversations: Conversations<CopilotState>,
): ExtraSource<CopilotState> {
  const readTitles = titleReader(context, conversations, titleFile);
  const readList = listReader(context, conversations);
  const watches = profileWatches(context, listIn, (profile) => {
    readList(profile);
    readTitles();
  });
  return {
    reconcile() {
      watches.reconcile();
      readTitles();
    },
    stop: watches.stop,
  };
}

/** Returns what reads a profile's list. */
function listReader(
  context: AdapterContext,
  conversations: Conversations<CopilotState>,
): (profile: string) => void {
  const versions = new Map<string, string>();
  let searchedAt = context.startedAt;

  return (profile) => {
    const stats = statSync(listIn(profile), { throwIfNoEntry: false });
    if (!stats) return;
    // A lock can appear after its entry, so the list is also read again when the processes change.
    const pids = context.running().map(({ pid }) => pid);
    const version = `${stats.mtimeMs} ${stats.size} ${pids}`;
    if (version === versions.get(profile)) return;
    const value = parseJson(readText(listIn(profile)));
    if (value === undefined) return;
    versions.set(profile, version);
    const list = listSchema.safeParse(value).data;
    context.reportFault("status", list ? null : "open-sessions-state.json is no list of sessions");
    // The process of a session that has just opened is newer than the last search.
    const hasNewEntry = Object.values(list ?? {}).some(({ openedAt = 0 }) => openedAt > searchedAt);
    if (hasNewEntry) searchedAt = context.now();
    const resumed = loggedSessions(context, profile, context.running(hasNewEntry));
    for (const [conversation, { openedAt, refreshedAt, working }] of Object.entries(list ?? {})) {
      const folder = folderOf(profile, conversation);
      const process = folder && (lockHolder(context, folder) ?? resumed.get(conversation));
      if (!process) continue;
      const followed = conversations.get({
        agent: context.agent,
        host: null,
        conversation,
        process,
      });
      followed.emit({ at: openedAt ?? context.now(), source: "status" }, [{ kind: "opened" }]);
      followed.followTranscript(join(folder, "events.jsonl"));
      followed.catchUp();
      const status = statusOf(working);
      const stamp = { at: refreshedAt ?? context.now(), source: "status" } as const;
      // Autopilot also stops at its limit of continuations, with no line that ends the turn.
      if (working === false && followed.memory.autopilot)
        followed.emit(stamp, [{ kind: "ended", outcome: "done", ifOpen: true }]);
      followed.emit(stamp, [{ kind: "status", status, lags: true }]);
    }
  };
}

function statusOf(working: boolean | undefined): Status | null {
  if (working === undefined) return null;
  return working ? { is: "busy" } : { is: "idle", untold: "interrupted" };
}

/** A lock outlives a kill, so its pid counts only while it is Copilot's. */
function lockHolder(context: AdapterContext, folder: string): ProcessId | null {
  const pids = listFolder(folder).flatMap((name) => /^inuse\.(\d+)\.lock$/.exec(name)?.[1] ?? []);
  const pid = pids.map(Number).find((candidate) => context.isAgent(candidate));
  return pid ? context.terminalProcess(pid) : null;
}

/** The session that each Copilot with no known conversation has last put on its screen. */
function loggedSessions(
  context: AdapterContext,
  profile: string,
  running: readonly ProcessId[],
): Map<string, ProcessId> {
  const isUnnamed = (process: ProcessId): boolean =>
    !context.rowOf(processSubject(context, process))?.conversations.some(({ id }) => id !== null);
  const sessions = new Map<string, ProcessId>();
  if (!running.some(isUnnamed)) return sessions;
  const folder = join(profile, "logs");
  // Names sort by age, so a reused pid keeps its newest log.
  const names = listFolder(folder).sort().slice(-MAX_LOGS);
  const logs = new Map(names.map((name) => [Number(LOG_NAME.exec(name)?.[1]), name]));
  for (const [pid, name] of logs) {
    const process = pid && context.isAgent(pid) && context.terminalProcess(pid);
    if (!process || !isUnnamed(process)) continue;
    const session = [...readText(join(folder, name)).matchAll(ON_SCREEN)].at(-1)?.[1];
    if (session) sessions.set(session, process);
  }
  return sessions;
}

const titleFile: TitleFile = {
  path: "workspace.yaml",
  read(yaml) {
    try {
      const { name, user_named } = workspaceSchema.parse(Bun.YAML.parse(yaml));
      return { title: name, isTyped: user_named };
    } catch {
      return { title: undefined, isTyped: false };
    }
  },
};
