// A session is the folder `sessions/WORKSPACE/ID`, with `state.json` and a log for each agent.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Fact } from "../../sessions/signal.ts";
import { parseJson } from "../../system/encoding.ts";
import { listFolder } from "../../system/files.ts";
import type { TranscriptPlaces } from "../adopt.ts";
import { named, titled } from "../facts.ts";
import { flag, group, text } from "../fields.ts";
import type { FollowedConversation } from "../followed-conversation.ts";
import type { Memory } from "./transcript.ts";

const MAIN_LOG = join("agents", "main", "wire.jsonl");
const stateSchema = group({ title: text, isCustomTitle: flag });

export function transcriptIn(
  profiles: readonly string[],
  cwd: string,
  session: string,
): string | undefined {
  const folder = workspacesIn(profiles, "sessions", cwd)
    .map((workspace) => join(workspace, session))
    .find((path) => existsSync(path));
  return folder && join(folder, MAIN_LOG);
}

export function isTrusted(profiles: readonly string[], cwd: string): boolean {
  return workspacesIn(profiles, "workspace-trust", cwd).length > 0;
}

export const places: TranscriptPlaces = {
  candidates: (profile, cwd) =>
    workspacesIn([profile], "sessions", cwd).flatMap((workspace) =>
      listFolder(workspace).map((session) => join(workspace, session, MAIN_LOG)),
    ),
  idOf: (path) => basename(sessionFolderOf(path)),
};

/** The session's title and typed name, if its state has changed since they were last read. */
export function changedNames({ memory, transcriptPath }: FollowedConversation<Memory>): Fact[] {
  const state =
    transcriptPath && memory.state.read(join(sessionFolderOf(transcriptPath), "state.json"));
  if (!state) return [];
  const { title, isCustomTitle } = stateSchema.parse(parseJson(state));
  return [...titled(title), named(isCustomTitle ? title : undefined)];
}

function sessionFolderOf(log: string): string {
  return join(log, "..", "..", "..");
}

/** A workspace's name ends on a digest of its path. */
function workspacesIn(profiles: readonly string[], list: string, cwd: string): string[] {
  const path = cwd.replaceAll("\\", "/").replace(/\/$/, "");
  const digest = Bun.SHA256.hash(path, "hex").slice(0, 12);
  return profiles.flatMap((profile) =>
    listFolder(join(profile, list))
      .filter((name) => name.endsWith(`_${digest}`))
      .map((name) => join(profile, list, name)),
  );
}
