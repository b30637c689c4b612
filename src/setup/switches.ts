import { loadConfig } from "../config/load.ts";
import type { Switch } from "../config/schema.ts";
import { inAnyCase } from "../system/any-case.ts";
import { Failure } from "../system/errors.ts";
import { readSmall, writePrivate } from "../system/files.ts";
import { editText } from "./edit-text.ts";
import { append, member, parseSettings, replace, withRoot } from "./json-text.ts";
import { setLogin } from "./login.ts";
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
    const keys = (root.children ?? []).map((pair) => String(pair.children?.[0]?.value));
    const value = member(root, keys.findLast((key) => inAnyCase([name], key)) ?? name);
    return value ? replace(text, value, `${on}`) : append(text, root, [`"${name}": ${on}`]);
  });
  if (bytes) writeSettings(path, changed);
  else writePrivate(path, changed);
}
