import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { decodeText } from "../system/encoding.ts";
import { readSmall } from "../system/files.ts";
import { digest } from "./backups.ts";
import type { Entry } from "./editor.ts";
import { MOST_SETTINGS_BYTES } from "./profiles.ts";

/** Whether the user has told Codex to trust these hooks of `file`, as they stand. The record is the user's consent: it is only read. */
export function isTrusted(file: string, entries: readonly Entry[]): boolean {
  const records = readRecords(join(dirname(file), "config.toml"));
  const spellings = [file, realpathSync(file), join(realpathSync(dirname(file)), "hooks.json")];
  return entries.every(({ event, group, index, command, handler }) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    // Codex hashes compact JSON with sorted keys.
    const hooks = [
      { async: handler.async ?? false, command, timeout: handler.timeout, type: "command" },
    ];
    const hash = digest(JSON.stringify({ event_name: name, hooks }));
    return spellings.some((path) =>
      String(records[`${path}:${name}:${group}:${index}`]?.trusted_hash).endsWith(hash),
    );
  });
}

function readRecords(config: string): Record<string, { trusted_hash?: unknown } | undefined> {
  try {
    const { hooks } = parse(decodeText(readSmall(config, MOST_SETTINGS_BYTES) ?? Buffer.of()), {
      integersAsBigInt: "asNeeded",
    });
    return Object(Object(hooks).state);
  } catch {
    return {};
  }
}
