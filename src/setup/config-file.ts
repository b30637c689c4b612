import type { Node } from "jsonc-parser";
import { loadConfig } from "../config/load.ts";
import { Failure } from "../system/errors.ts";
import { readSmall, writePrivate } from "../system/files.ts";
import { editText } from "./edit-text.ts";
import { parseSettings, withRoot } from "./json-text.ts";
import { writeSettings } from "./settings-file.ts";

/** Changes Beckon's own config.json, and keeps the rest of it as the user wrote it. */
export async function editConfig(
  path: string,
  edit: (text: string, root: Node) => string,
): Promise<void> {
  const { mistake } = await loadConfig(path);
  if (mistake) throw new Failure(mistake, "Fix the file first. It was not changed.");
  const bytes = readSmall(path);
  const changed = editText(bytes, (original) => {
    const text = withRoot(original);
    return edit(text, parseSettings(text));
  });
  if (bytes) writeSettings(path, changed);
  else writePrivate(path, changed);
}
