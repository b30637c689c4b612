// The JSON schema and the commented config.json. Both are made from the settings' zod schema.
import * as z from "zod/mini";
import { ABOUT } from "./about.ts";
import { type Config, configSchema, DEFAULT_CONFIG } from "./schema.ts";

/** It lies beside config.json. */
export const SCHEMA_FILE = "config.schema.json";

type Setting = z.core.JSONSchema.JSONSchema;

export function jsonSchemaText(): string {
  const schema = {
    ...jsonSchema(),
    title: "Beckon's settings",
    // Visual Studio Code reads these two.
    allowComments: true,
    allowTrailingCommas: true,
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}

/** Every setting at its default, commented out, so that a later release's defaults still apply. */
export function commentedConfig(): string {
  const { $schema: _, ...settings } = jsonSchema().properties;
  const blocks = Object.entries(settings).map(([name, setting]) => {
    const lines = [
      setting.description,
      setting.enum && `One of ${setting.enum.join(", ")}.`,
      `"${name}": ${defaultText(setting)},`,
    ];
    return lines.flatMap((line) => (line ? `  // ${line}\n` : [])).join("");
  });
  return `// Beckon's settings, each at its default. To change one, take the // off its line.
// A change applies when you save. A length of time needs its unit: "45s", "20m", "1h30m".
{
${blocks.join("\n")}
  "$schema": "./${SCHEMA_FILE}"
}
`;
}

function jsonSchema(): Setting & { properties: Record<string, Setting> } {
  const schema = z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
  const properties = Object.entries(membersOf(schema)).map(([key, setting]) => {
    const name = key as keyof Config;
    // zod leaves out the default of a setting whose items it transforms.
    return [name, { description: ABOUT[name], default: DEFAULT_CONFIG[name], ...setting }];
  });
  return { ...schema, properties: Object.fromEntries(properties) };
}

function defaultText(setting: Setting): string {
  const members = Object.entries(membersOf(setting))
    .filter(([, member]) => member.default !== undefined)
    .map(([name, member]) => `"${name}": ${defaultText(member)}`);
  if (members.length > 0) return `{ ${members.join(", ")} }`;
  return JSON.stringify(setting.default ?? null).replaceAll('","', '", "');
}

function membersOf({ properties = {} }: Setting): Record<string, Setting> {
  const entries = Object.entries(properties);
  return Object.fromEntries(
    entries.flatMap(([name, is]) => (typeof is === "object" ? [[name, is]] : [])),
  );
}
