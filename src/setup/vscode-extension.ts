// Installs and removes Beckon's extension in VS Code and its forks, through each one's own command.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { beckonPaths, userHome } from "../platform/paths.ts";
import { Failure } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import type { Health } from "../system/health.ts";
import { findProgram, run } from "../system/run.ts";
import { itemsOf } from "../terminals/programs.ts";
import { EDITORS, type Editor } from "../vscode/editors.ts";
import { buildVsix, EXTENSION_ID, type Vsix } from "../vscode/vsix.ts";
import type { Extra } from "./extra.ts";

const COMMAND_MS = 120_000;
const Listed = z.object({ identifier: z.object({ id: z.string() }), version: z.string() });

/** One for all editors. */
const built = new Map<string, Promise<Vsix>>();
const vsix = (): Promise<Vsix> => built.getOrInsertComputed(beckonPaths().endpoint, buildVsix);

export const EDITOR_EXTENSIONS: readonly Extra[] = EDITORS.map((editor) => ({
  label: `${editor.name} extension (terminals and count)`,
  get place() {
    return join(extensionsOf(editor), EXTENSION_ID);
  },
  applies: () => isThere(editor),
  state: () => stateOf(editor),
  async install() {
    const isUpdate = (await stateOf(editor)) === "outdated";
    const folder = mkdtempSync(join(tmpdir(), "beckon-"));
    try {
      const file = join(folder, "beckon.vsix");
      writeFileSync(file, await (await vsix()).bytes());
      await tell(editor, "--install-extension", file, "--force");
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
    return isUpdate ? `Reload ${editor.name}'s windows, for the new extension.` : undefined;
  },
  remove: () => tell(editor, "--uninstall-extension", EXTENSION_ID),
}));

/** A line of `doctor` for each editor that is there. To do without the extension is no fault. */
export function editorsHealth(): Promise<Health[]> {
  const check = async (editor: Editor): Promise<Health> => {
    const [part, remedy] = [editor.name, "Run `beckon install`."];
    const state = await stateOf(editor);
    if (state === "installed") return { part, ok: true, detail: "has Beckon's extension" };
    if (state === "outdated")
      return { part, ok: false, detail: "has another version of Beckon's extension", remedy };
    const detail = "lacks Beckon's extension, so only its window is reached";
    return { part, ok: true, unproven: true, detail, remedy };
  };
  return Promise.all(EDITORS.filter(isThere).map(check));
}

/** A command alone may be an agent of that name, or lead out of WSL to Windows. */
function isThere(editor: Editor): boolean {
  return existsSync(extensionsOf(editor)) && commandOf(editor) !== undefined;
}

/** The editor's own list decides: a removed extension's folder stays for a while. */
async function stateOf(editor: Editor): ReturnType<Extra["state"]> {
  const listed = itemsOf(Listed, readText(join(extensionsOf(editor), "extensions.json"), 8 << 20));
  const own = listed.find(({ identifier }) => identifier.id === EXTENSION_ID);
  if (!own) return "absent";
  return own.version === (await vsix()).version ? "installed" : "outdated";
}

function extensionsOf({ homes }: Editor): string {
  const folders = homes.map((home) => join(userHome(), home, "extensions"));
  return folders.find((folder) => existsSync(folder)) ?? folders[0] ?? "";
}

/** On macOS the command is often off the PATH. */
function commandOf({ command, bundle }: Editor): string | undefined {
  const inBundles = ["/", userHome()].map((root) =>
    join(root, "Applications", bundle, "Contents/Resources/app/bin", command),
  );
  return findProgram(command) ?? inBundles.find((path) => existsSync(path));
}

async function tell(editor: Editor, ...words: string[]): Promise<void> {
  const command = [commandOf(editor) ?? editor.command, ...words];
  const { ok, stdout, stderr } = await run(command, { timeoutMs: COMMAND_MS });
  if (ok) return;
  const complaint = (stderr.trim() || stdout.trim()).split("\n").at(-1);
  const remedy = `Check that \`${editor.command} --list-extensions\` works, then run this again.`;
  throw new Failure(`${editor.command} ${words[0]} failed: ${complaint}`, remedy);
}
