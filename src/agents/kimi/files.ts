// A session is the folder `sessions/WORKSPACE/ID`, with `state.json` and a log for each agent.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { parseJson } from "../../system/encoding.ts";
import { listFolder } from "../../system/files.ts";
import type { TranscriptPlaces } from "../adopt.ts";
import { flag, group, text } from "../fields.ts";
import type { TitleFile } from "../title-file.ts";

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
  idOf: (path) => basename(join(path, "../../..")),
};

export const titleFile: TitleFile = {
  path: "../../state.json",
  read(json) {
    const { title, isCustomTitle } = stateSchema.parse(parseJson(json));
    return { title, isTyped: isCustomTitle };
  },
};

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
