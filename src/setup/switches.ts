import type { Config, Switch } from "../config/schema.ts";
import { inAnyCase } from "../system/any-case.ts";
import { editConfig } from "./config-file.ts";
import { append, member, replace } from "./json-text.ts";
import { setLogin } from "./login.ts";

export async function setSwitch(path: string, name: Switch, on: boolean): Promise<void> {
  if (name === "login") return void (await setLogin(on));
  await setSetting(path, name, on);
}

/** Changes one setting in config.json and keeps the rest as the user wrote it. */
export async function setSetting(
  path: string,
  name: keyof Config,
  to: boolean | string | null,
): Promise<void> {
  const json = JSON.stringify(to);
  await editConfig(path, (text, root) => {
    const keys = (root.children ?? []).map((pair) => String(pair.children?.[0]?.value));
    const value = member(root, keys.findLast((key) => inAnyCase([name], key)) ?? name);
    return value ? replace(text, value, json) : append(text, root, [`"${name}": ${json}`]);
  });
}
