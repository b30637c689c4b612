// A copy of the last settings that had no mistake, for a Beckon that starts over one.
import { rmSync } from "node:fs";
import { parseJson } from "../system/encoding.ts";
import { readText, writePrivate } from "../system/files.ts";
import type { Written } from "./load.ts";
import { type Config, configSchema } from "./schema.ts";

/** `push` can hold keys, so it is never copied. */
export function keepLastGood(path: string, { push: _, ...settings }: Written): void {
  const text = JSON.stringify(settings);
  if (text === "{}") rmSync(path, { force: true });
  else if (text !== readText(path)) writePrivate(path, text);
}

/**
 * The copy, with the `push` of the file that has the mistake. With no copy, each setting that is
 * right in that file.
 */
export function lastGood(path: string, mistaken: Written): Config {
  const copy = parseJson(readText(path));
  const isRight = ([name, value]: [string, unknown]): boolean =>
    configSchema.safeParse({ [name]: value }).success;
  const settings = Object.entries(copy ? { ...copy, push: mistaken.push } : mistaken);
  return configSchema.parse(Object.fromEntries(settings.filter(isRight)));
}
