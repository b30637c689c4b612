import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadConfig } from "../config/load.ts";
import { commentedConfig, jsonSchemaText, SCHEMA_FILE } from "../config/template.ts";
import { beckonPaths } from "../platform/paths.ts";
import { platformSetup } from "../setup/platforms/current.ts";
import { isAtTerminal } from "../setup/questions.ts";
import { writeSettings } from "../setup/settings-file.ts";
import { Failure } from "../system/errors.ts";
import { readText, writePrivate } from "../system/files.ts";
import { findProgram } from "../system/run.ts";
import type { Command } from "./command.ts";

const config: Command = async ({ options }) => {
  if (options.defaults) return void console.log(commentedConfig().trimEnd());
  const path = beckonPaths().config;
  // A file that the user already has is never rewritten.
  if (!existsSync(path)) writePrivate(path, commentedConfig());
  writeSchema(join(dirname(path), SCHEMA_FILE));
  console.log(path);
  if (options.path) return 0;

  // The menu's switches and rules make a file that has only them.
  if (!readText(path).includes(SCHEMA_FILE))
    console.error("`beckon config --defaults` lists every setting.");
  await edit(path);
  const { mistake } = await loadConfig(path);
  if (mistake) throw new Failure(mistake, "Until it is fixed, the last good settings stay.");
  return 0;
};

export default config;

function writeSchema(path: string): void {
  try {
    writeSettings(path, Buffer.from(jsonSchemaText()));
  } catch {
    // A folder that cannot be written, such as a managed one, costs only the editor's hints.
  }
}

/** The user's own editor, or at a terminal the platform's usual one. */
async function edit(path: string): Promise<void> {
  const chosen = process.env.VISUAL || process.env.EDITOR;
  const usual = isAtTerminal() ? platformSetup.editors.find((name) => findProgram(name)) : null;
  const editor = chosen || usual;
  if (!editor) return;
  // The editor takes Ctrl+C for itself.
  process.on("SIGINT", () => {});
  const { exited } = Bun.spawn(platformSetup.editorCommand(editor, path), {
    stdio: ["inherit", "inherit", "inherit"],
  });
  if ((await exited) !== 0)
    throw new Failure(`The editor failed: ${editor}`, "Set EDITOR to another one.");
}
