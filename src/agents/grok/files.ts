import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseJson } from "../../system/encoding.ts";
import { readText } from "../../system/files.ts";
import type { AdapterContext } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import type { ExtraSource } from "../define-agent.ts";
import { flag, group, listOf, number, path, text, time, word } from "../fields.ts";
import { profileWatches } from "../profile-watches.ts";
import type { TitleFile } from "../title-file.ts";
import type { GrokState } from "./transcript.ts";

const activeSchema = listOf({ session_id: word, pid: number, cwd: path, opened_at: time });

const summarySchema = group({ generated_title: text, title_is_manual: flag });

export const titleFile: TitleFile = {
  path: "summary.json",
  read(json) {
    const { generated_title, title_is_manual } = summarySchema.parse(parseJson(json));
    return { title: generated_title, isTyped: title_is_manual };
  },
};

const activeSessionsIn = (profile: string): string => join(profile, "active_sessions.json");

/** The session's transcript, in whichever profile holds its folder. */
export function eventsIn(
  profiles: readonly string[],
  cwd: string,
  session: string,
): string | undefined {
  const folder = encodeURIComponent(cwd.toWellFormed());
  const paths = profiles.map((profile) =>
    join(profile, "sessions", folder, session, "events.jsonl"),
  );
  return paths.length === 1 ? paths[0] : paths.find((file) => existsSync(dirname(file)));
}

/** Follows the session that each process has on its screen, also where no hook has told of it. */
export function activeSessions(
  context: AdapterContext,
  conversations: Conversations<GrokState>,
): ExtraSource<GrokState> {
  return profileWatches(context, activeSessionsIn, (profile) =>
    followActiveSessions(context, conversations, profile),
  );
}

function followActiveSessions(
  context: AdapterContext,
  conversations: Conversations<GrokState>,
  profile: string,
): void {
  for (const entry of activeSchema.parse(parseJson(readText(activeSessionsIn(profile))))) {
    const { session_id: conversation, pid, cwd, opened_at: at = context.now() } = entry;
    // An entry outlives a kill, so its pid counts only while it is Grok's.
    const process = pid && context.isAgent(pid) ? context.terminalProcess(pid) : null;
    if (!process || !conversation || !cwd || conversations.isOpen(conversation)) continue;
    const subject = { agent: context.agent, host: null, conversation, process };
    const followed = conversations.get(subject).startedIn(cwd);
    followed.emit({ at, source: "status" }, [{ kind: "opened" }]);
    followed.followTranscript(eventsIn([profile], cwd, conversation));
  }
}
