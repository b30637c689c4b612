import { existsSync, rmSync } from "node:fs";
import { readText } from "../../system/files.ts";
import { digest, readReceipt, writeReceipt } from "../backups.ts";
import { missingFolders, removeIfEmpty, writeSettings } from "../settings-file.ts";
import type { LoginItem } from "./platform-setup.ts";

/** A login item that is the same `lines` in each of `files`. The first file starts Beckon. */
export function fileItem(
  files: readonly [string, ...string[]],
  lines: readonly string[],
  isOn: (text: string) => boolean,
): LoginItem {
  const bytes = Buffer.from(`${lines.join("\n")}\n`);
  return {
    place: files.join(" and "),
    enabled: async () => isOn(readText(files[0])),
    exists: async () => files.some((file) => existsSync(file)),
    async add() {
      for (const file of files) {
        const created = missingFolders(file);
        writeReceipt(file, { original: null, created, written: digest(bytes) });
        writeSettings(file, bytes);
      }
    },
    async remove() {
      for (const file of files.toReversed()) {
        rmSync(file, { force: true });
        removeIfEmpty(readReceipt(file)?.created ?? []);
      }
    },
  };
}
