// What keeps a test from running on Windows, or under Wine.
import { rmSync } from "node:fs";

export const onWindows = process.platform === "win32";
export const underWine = onWindows && process.env.BECKON_TEST_WINE === "1";

/** Under Wine, Bun cannot remove a folder whose name begins with a dot. Its drive is thrown away. */
export function removeFolder(folder) {
  if (!underWine) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** Under Wine, Bun prints this line on stderr for each package that it reads, and goes on. */
export function withoutWineNoise(text) {
  return text.replace(/^Internal error: directory mismatch.*\n/gm, "");
}
