import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { userHome } from "../../platform/paths.ts";
import { parseJson } from "../../system/encoding.ts";
import { readSmall } from "../../system/files.ts";
import type { Terminal } from "../layers.ts";
import { records, text } from "../programs.ts";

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

function editor(name: string, folder: string, process: RegExp, app: RegExp): Terminal {
  return {
    name,
    process,
    app,
    remedy: `${name} lets no other program choose a terminal tab. Pick it in the terminal panel.`,
    // Only a folder that is open may be asked for: any other would get a new window.
    project({ cwd }) {
      const holding = openFolders(folder).filter((open) =>
        fold(`${cwd}${sep}`).startsWith(fold(`${open}${sep}`)),
      );
      return holding.sort((one, other) => other.length - one.length)[0] ?? null;
    },
  };
}

/** The editor lists the folders of its open windows so as to restore them after a crash. */
function openFolders(folder: string): string[] {
  const stored = readSmall(
    join(settingsFolder(), folder, "User", "globalStorage", "storage.json"),
    8 << 20,
  );
  const [backups] = records([records([parseJson(text(stored))])[0]?.backupWorkspaces]);
  return records(backups?.folders).flatMap(({ folderUri }) =>
    text(folderUri).startsWith("file:///") ? fileURLToPath(text(folderUri)) : [],
  );
}

function settingsFolder(): string {
  if (process.platform === "darwin") return join(userHome(), "Library", "Application Support");
  return (
    (process.platform === "win32" ? process.env.APPDATA : process.env.XDG_CONFIG_HOME) ||
    join(userHome(), ".config")
  );
}

/** The editor writes a drive's letter in lower case. */
function fold(path: string): string {
  return process.platform === "win32" ? path.toLowerCase() : path;
}
