import { existsSync, rmSync } from "node:fs";
import { readText } from "../../system/files.ts";
import type { Extra } from "../extra.ts";
import { createdFolders, forgetReceipt, writeReceipt } from "../receipts.ts";
import { missingFolders, removeIfEmpty, writeSettings } from "../settings-file.ts";

/** A login item that is the same `lines` in each of `files`. The first file starts Beckon. */
export function fileItem(
  files: readonly [string, ...string[]],
  lines: readonly string[],
  isOn: (text: string) => boolean,
): Omit<Extra, "label"> {
  const bytes = Buffer.from(`${lines.join("\n")}\n`);
  return {
    place: files.join(" and "),
    async state() {
      if (isOn(readText(files[0]))) return "installed";
      return files.some((file) => existsSync(file)) ? "outdated" : "absent";
    },
    async install() {
      for (const file of files) {
        const created = existsSync(file) ? createdFolders(file) : missingFolders(file);
        writeReceipt(file, { original: null, written: bytes, created });
        writeSettings(file, bytes);
      }
    },
    async remove() {
      for (const file of files.toReversed()) {
        rmSync(file, { force: true });
        removeIfEmpty(createdFolders(file));
        forgetReceipt(file);
      }
    },
  };
}
