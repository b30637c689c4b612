import { existsSync } from "node:fs";
import type { ParseError } from "jsonc-parser";
import { decodeText, parseJson } from "../system/encoding.ts";
import { readSmall } from "../system/files.ts";
import { type Config, configSchema, DEFAULT_CONFIG } from "./schema.ts";

export type Loaded =
  { config: Config; mistake?: undefined } | { config?: undefined; mistake: string };

/** The settings in a file that need not exist, or the mistake in it. */
export async function loadConfig(path: string): Promise<Loaded> {
  const bytes = readSmall(path);
  if (!bytes)
    return existsSync(path)
      ? { mistake: `${path} cannot be read, or is larger than 1 MB` }
      : { config: DEFAULT_CONFIG };
  const text = decodeText(bytes);
  let value = parseJson(text);
  if (value === undefined) {
    const { parse, printParseErrorCode } = await import("jsonc-parser");
    const errors: ParseError[] = [];
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
    const [first] = errors;
    const what =
      first &&
      printParseErrorCode(first.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
    if (first)
      return {
        mistake: `${path}, line ${text.slice(0, first.offset).split(/\r\n?|\n/).length}: ${what}`,
      };
  }
  const { data, error } = configSchema.safeParse(value);
  if (data) return { config: data };
  const mistakes = error.issues.map((issue) =>
    issue.code === "unrecognized_keys"
      ? `no setting is named ${issue.keys.map((key) => `"${[...issue.path, key].join(".")}"`).join(", ")}`
      : `${issue.path.length > 0 ? `"${issue.path.join(".")}": ` : ""}${issue.message}`,
  );
  return { mistake: `${path}: ${mistakes.join("; ")}` };
}
