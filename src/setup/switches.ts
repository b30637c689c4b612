import { loadConfig } from "../config/load.ts";
import type { Switch } from "../config/schema.ts";
import { Failure } from "../system/errors.ts";
import { readSmall, writePrivate } from "../system/files.ts";
import { append, member, parseSettings, replace, withRoot } from "./json-text.ts";
import { setLogin } from "./login.ts";
import { editText } from "./plan.ts";
import { writeSettings } from "./settings-file.ts";

/** Changes one setting in config.json and keeps the rest as the user wrote it. */
export async function setSwitch(path: string, name: Switch, on: boolean): Promise<void> {
  if (name === "login") return setLogin(on);
  const { mistake } = await loadConfig(path);
  if (mistake) throw new Failure(mistake, "Mend the file first. It was not changed.");
  const bytes = readSmall(path);
  const changed = editText(bytes, (original) => {
    const text = withRoot(original);
    const root = parseSettings(text);
    const value = member(root, name);
    return value ? replace(text, value, `${on}`) : append(text, root, [`"${name}": ${on}`]);
  });
  if (bytes) writeSettings(path, changed);
  else writePrivate(path, changed);
}
