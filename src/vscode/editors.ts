/** VS Code, or a fork of it. */
export interface Editor {
  name: string;
  command: string;
  /** Under the home folder. The first that exists holds `extensions`. */
  homes: readonly string[];
  /** Under the folder of applications' data. */
  dataFolder: string;
  /** Its application on macOS. */
  bundle: string;
  process: RegExp;
  /** Its bundle id or window class. */
  app: RegExp;
}

export const EDITORS: readonly Editor[] = [
  {
    name: "VS Code",
    command: "code",
    homes: [".vscode"],
    dataFolder: "Code",
    bundle: "Visual Studio Code.app",
    process: /^code( Helper.*)?$/i,
    app: /^(com\.microsoft\.VSCode|code)$/i,
  },
  {
    name: "VS Code Insiders",
    command: "code-insiders",
    homes: [".vscode-insiders"],
    dataFolder: "Code - Insiders",
    bundle: "Visual Studio Code - Insiders.app",
    process: /^code( - |-)insiders/i,
    app: /^(com\.microsoft\.VSCodeInsiders|code( - |-)insiders)$/i,
  },
  {
    name: "VSCodium",
    command: "codium",
    homes: [".vscode-oss"],
    dataFolder: "VSCodium",
    bundle: "VSCodium.app",
    process: /^(vs)?codium( Helper.*)?$/i,
    app: /^(com\.vscodium|(vs)?codium)$/i,
  },
  {
    name: "Cursor",
    command: "cursor",
    homes: [".cursor"],
    dataFolder: "Cursor",
    bundle: "Cursor.app",
    process: /^cursor( Helper.*)?$/i,
    app: /^(com\.todesktop\.230313mzl4w4u92|cursor)$/i,
  },
  {
    name: "Windsurf",
    command: "windsurf",
    homes: [".windsurf"],
    dataFolder: "Windsurf",
    bundle: "Windsurf.app",
    process: /^windsurf( Helper.*)?$/i,
    app: /^(com\.exafunction\.)?windsurf$/i,
  },
  {
    name: "Antigravity",
    command: "antigravity",
    homes: [".antigravity-ide", ".antigravity"],
    dataFolder: "Antigravity",
    bundle: "Antigravity.app",
    process: /^antigravity( Helper.*)?$/i,
    app: /^(com\.google\.)?antigravity$/i,
  },
];
