// Codex records the user's trust in a hook in config.toml. That is consent, so it is only read.
import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod/mini";
import { readText } from "../../system/files.ts";
import type { InstalledHook } from "../agent-setup.ts";
import { maybe, text } from "../fields.ts";

const MAX_CONFIG_BYTES = 4 << 20;

const recordsSchema = z.record(z.string(), maybe(z.object({ trusted_hash: text })));
const configSchema = z.object({ hooks: z.object({ state: recordsSchema }) });

/** Whether the user has told Codex to trust these hooks of `file`, as they stand. */
export function isTrusted(file: string, hooks: readonly InstalledHook[]): boolean {
  const records = readRecords(join(dirname(file), "config.toml"));
  const spellings = [file, realpathSync(file), join(realpathSync(dirname(file)), basename(file))];
  return hooks.every((hook) =>
    spellings.some((path) => {
      const { key, hash } = trustRecordOf(path, hook);
      return records[key]?.trusted_hash?.endsWith(hash);
    }),
  );
}

/** Where Codex records its trust in a hook of `file`, and what. */
export function trustRecordOf(file: string, hook: InstalledHook): { key: string; hash: string } {
  const key = `${file}:${snakeCase(hook.event)}:${hook.group}:${hook.index}`;
  return { key, hash: hashOf(hook) };
}

/** Codex hashes compact JSON with sorted keys. */
function hashOf({ event, command, handler }: InstalledHook): string {
  const hook = {
    async: handler.async ?? false,
    command,
    timeout: handler.timeout,
    type: "command",
  };
  const json = JSON.stringify({ event_name: snakeCase(event), hooks: [hook] });
  return Bun.SHA256.hash(json, "hex");
}

function snakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
}

function readRecords(config: string): z.output<typeof recordsSchema> {
  try {
    const settings = parse(readText(config, MAX_CONFIG_BYTES), { integersAsBigInt: "asNeeded" });
    return configSchema.parse(settings).hooks.state;
  } catch {
    return {};
  }
}
