import { append, member, parseSettings, replace } from "../setup/json-text.ts";
import { setLogin } from "../setup/login.ts";
import { writeSettings } from "../setup/settings-file.ts";
import { decodeText } from "../system/encoding.ts";
import { Failure } from "../system/errors.ts";
import { readSmall, writePrivate } from "../system/files.ts";
import { loadConfig } from "./load.ts";
import type { Switch } from "./schema.ts";

/** Changes one setting in config.json and keeps the rest as the user wrote it. */
export async function setSwitch(path: string, name: Switch, on: boolean): Promise<void> {
  if (name === "login") return setLogin(on);
  const { mistake } = await loadConfig(path);
  if (mistake) throw new Failure(mistake, "Mend the file first. It was not changed.");
  const bytes = readSmall(path);
  const text = bytes ? decodeText(bytes) : "";
  const whole = Bun.JSONC.parse(`[${text}\n]`) as unknown[];
  const rooted = whole.length > 0 ? text : `${text}${text.trim() ? "\n" : ""}{\n}\n`;
  const root = parseSettings(rooted);
  const value = member(root, name);
  const changed = value ? replace(rooted, value, `${on}`) : append(rooted, root, [`"${name}": ${on}`]);
  if (bytes) writeSettings(path, Buffer.from(changed));
  else writePrivate(path, changed);
}
