import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod/mini";
import { platform } from "../../platform/current.ts";
import { userHome } from "../../platform/paths.ts";
import { parseJson } from "../../system/encoding.ts";
import { readText } from "../../system/files.ts";
import type { Terminal } from "../layers.ts";
import { itemsOf } from "../programs.ts";

const Storage = z.object({ backupWorkspaces: z.object({ folders: z.unknown() }) });
const LocalFolder = z.object({ folderUri: z.string().check(z.startsWith("file:///")) });

export const VSCODE_FAMILY: readonly Terminal[] = [
  {
    ...editor("VS Code", "Code", /^code( Helper.*)?$/i, /^(com\.microsoft\.VSCode|code)$/i),
    claims: (env) => env.TERM_PROGRAM === "vscode",
  },
  editor(
    "VS Code Insiders",
    "Code - Insiders",
    /^code( - |-)insiders/i,
    /^com\.microsoft\.VSCodeInsiders$/,
  ),
  editor("VSCodium", "VSCodium", /^(vs)?codium( Helper.*)?$/i, /^com\.vscodium$/),
  editor("Cursor", "Cursor", /^cursor( Helper.*)?$/i, /^com\.todesktop\.230313mzl4w4u92$/),
  editor("Windsurf", "Windsurf", /^windsurf( Helper.*)?$/i, /^com\.exafunction\.windsurf$/),
];

function editor(name: string, dataFolder: string, process: RegExp, app: RegExp): Terminal {
  return {
    name,
    process,
    app,
    remedy: `${name} lets no other program choose a terminal tab. Pick it in the terminal panel.`,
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
