// Codex records the user's trust in a hook in config.toml. That is consent, so it is only read.
import { basename, dirname } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod/mini";
import { type Disk, textOn } from "../../system/disk.ts";
import type { InstalledHook } from "../agent-setup.ts";
import { maybe, text } from "../fields.ts";

export const TRUST_FILE = "config.toml";

const recordsSchema = z.record(z.string(), maybe(z.object({ trusted_hash: text })));
const configSchema = z.object({ hooks: z.object({ state: recordsSchema }) });

/** Whether the user has told Codex to trust these hooks of `file`, as they stand. */
export function isTrusted(file: string, hooks: readonly InstalledHook[], disk: Disk): boolean {
  const folder = dirname(file);
  const records = recordsIn(textOn(disk, disk.join(folder, TRUST_FILE)));
  const spellings = [file, disk.realPath(file), disk.join(disk.realPath(folder), basename(file))];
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

function recordsIn(config: string): z.output<typeof recordsSchema> {
  try {
    const settings = parse(config, { integersAsBigInt: "asNeeded" });
    return configSchema.parse(settings).hooks.state;
  } catch {
    return {};
  }
}
