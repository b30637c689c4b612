import { existsSync } from "node:fs";
import type { core } from "zod/mini";
import { inAnyCase } from "../system/any-case.ts";
import { decodeText } from "../system/encoding.ts";
import { readSmall } from "../system/files.ts";
import { parseJsonc } from "./jsonc.ts";
import { type Config, configSchema, DEFAULT_CONFIG, SWITCHES } from "./schema.ts";

/** The settings as the user wrote them. After a mistake, as many as can be made out. */
export type Written = Record<string, unknown>;

export type Loaded = { written: Written } & (
  | { config: Config; mistake?: undefined }
  | { config?: undefined; mistake: string }
);

/** The settings in a file that need not exist, or the mistake in it. */
export async function loadConfig(path: string): Promise<Loaded> {
  if (!existsSync(path)) return { written: {}, config: DEFAULT_CONFIG };
  const bytes = readSmall(path);
  if (!bytes) return { written: {}, mistake: `${path} cannot be read, or is larger than 1 MB` };
  const { value = {}, mistake } = parseJsonc(decodeText(bytes));
  const isObject = !!value && typeof value === "object" && !Array.isArray(value);
  const written = isObject ? withSwitchesInAnyCase(value) : {};
  if (mistake) return { written, mistake: `${path}, line ${mistake.line}: ${mistake.what}` };
  const { data, error } = configSchema.safeParse(isObject ? written : value);
  return data
    ? { written, config: data }
    : { written, mistake: `${path}: ${error.issues.map(formatIssue).join("; ")}` };
}

function withSwitchesInAnyCase(settings: object): Written {
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [inAnyCase(SWITCHES, key) ?? key, value]),
  );
}

function formatIssue(issue: core.$ZodIssue): string {
  const quoted = (path: readonly PropertyKey[]) => `"${path.join(".")}"`;
  if (issue.code === "unrecognized_keys") {
    const names = issue.keys.map((key) => quoted([...issue.path, key]));
    return `no setting is named ${names.join(", ")}`;
  }
  return issue.path.length > 0 ? `${quoted(issue.path)}: ${issue.message}` : issue.message;
}
