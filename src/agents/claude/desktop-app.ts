// The Claude app's links take its own id of a session, and not the hooks'.
import { join } from "node:path";
import * as z from "zod/mini";
import { platform } from "../../platform/current.ts";
import { userHome } from "../../platform/paths.ts";
import { parseJson } from "../../system/encoding.ts";
import { listFolder, readText } from "../../system/files.ts";
import type { DesktopApp } from "../agent.ts";

const VARIABLE = "CLAUDE_CODE_HOST_SESSION_ID";
const LOCAL_ID = /^local_[A-Za-z0-9-]{1,64}$/;
const Stored = z.object({
  sessionId: z.string(),
  cliSessionId: z.string(),
  isArchived: z.optional(z.boolean()),
});

export const claudeApp: DesktopApp = {
  name: "the Claude app",
  app: /^(com\.anthropic\.claudefordesktop|claude)$/i,
  // Never claude://resume, which imports a frozen copy of the session.
  link(conversation, variable) {
    const id = variable(VARIABLE) ?? storedId(conversation) ?? "";
    return LOCAL_ID.test(id) ? `claude://code/continue?session=${id}` : undefined;
  },
};

function storedId(conversation: string): string | undefined {
  const files = dataFolders()
    .flatMap((folder) => inside(join(folder, "claude-code-sessions")))
    .flatMap((account) => inside(account))
    .flatMap((organization) => inside(organization, /^local_.*\.json$/));
  for (const file of files) {
    const stored = Stored.safeParse(parseJson(readText(file))).data;
    if (stored?.cliSessionId === conversation && !stored.isArchived) return stored.sessionId;
  }
  return undefined;
}

/** The last two kinds are those of the build in Windows' store. */
function dataFolders(): string[] {
  const usual = join(platform.applicationData(userHome(), process.env), "Claude");
  const local = process.env.LOCALAPPDATA;
  if (!local) return [usual];
  const packages = inside(join(local, "Packages"), /^Claude_/);
  return [
    usual,
    ...packages.map((folder) => join(folder, "LocalCache", "Roaming", "Claude")),
    ...inside(join(local, "Claude-Data")),
  ];
}

function inside(folder: string, pattern = /./): string[] {
  return listFolder(folder).flatMap((name) => (pattern.test(name) ? join(folder, name) : []));
}
