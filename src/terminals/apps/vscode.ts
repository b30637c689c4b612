import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod/mini";
import { platform } from "../../platform/current.ts";
import { userHome } from "../../platform/paths.ts";
import { parseJson } from "../../system/encoding.ts";
import { readText } from "../../system/files.ts";
import { EDITORS, type Editor } from "../../vscode/editors.ts";
import type { Terminal } from "../layers.ts";
import { itemsOf } from "../programs.ts";
import { editorTab } from "./vscode-tabs.ts";

const Storage = z.object({ backupWorkspaces: z.object({ folders: z.unknown() }) });
const LocalFolder = z.object({ folderUri: z.string().check(z.startsWith("file:///")) });

export const VSCODE_FAMILY: readonly Terminal[] = EDITORS.map(asTerminal);

function asTerminal({ name, command, dataFolder, process, app }: Editor): Terminal {
  return {
    name,
    process,
    app,
    // The forks set the same variable.
    claims: (env) => command === "code" && env.TERM_PROGRAM === "vscode",
    remedy: `Pick it in the terminal panel, or let \`beckon install\` add Beckon's extension to ${name}.`,
    find: async (clues, probe) => editorTab(name, clues, probe),
    // Only a folder that is open may be asked for: any other would get a new window.
    project({ cwd }) {
      const holding = openFolders(dataFolder).filter((open) => cwd && isWithin(cwd, open));
      return holding.sort((one, other) => other.length - one.length)[0] ?? null;
    },
  };
}

/** The editor lists the folders of its open windows so as to restore them after a crash. */
function openFolders(dataFolder: string): string[] {
  const data = platform.applicationData(userHome(), process.env);
  const stored = readText(join(data, dataFolder, "User", "globalStorage", "storage.json"), 8 << 20);
  const folders = Storage.safeParse(parseJson(stored)).data?.backupWorkspaces.folders;
  return itemsOf(LocalFolder, folders).map(({ folderUri }) => fileURLToPath(folderUri));
}

/** On Windows the editor writes a drive's letter in lower case. */
function isWithin(path: string, folder: string): boolean {
  const comparable = (one: string) =>
    `${platform.name === "windows" ? one.toLowerCase() : one}${sep}`;
  return comparable(path).startsWith(comparable(folder));
}
