import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readText } from "../system/files.ts";

/** What a pane shows. It is held only for as long as it takes to judge it. */
export interface Screen {
  title: string | null;
  text: PaneText | null;
}

export interface PaneText {
  /** From the top to the last line that holds anything. */
  lines: string[];
  /** The cursor is known to stand below the last of them. */
  cursorBelow: boolean;
  /** The cursor is known to show on the last of them, as while the user types there. */
  cursorOnLast?: true;
}

const IN_MEMORY = "/dev/shm";

/** `rowsBelowCursor` counts the screen's rows below the cursor's, where the terminal tells. */
export function paneTextOf(dump: string, rowsBelowCursor?: number, cursorShows = false): PaneText {
  const all = dump.replace(/\r?\n$/, "").split(/\r?\n/);
  const lines = all.slice(0, all.findLastIndex((line) => line.trim() !== "") + 1);
  const blankRows = all.length - lines.length;
  const cursorBelow = rowsBelowCursor !== undefined && rowsBelowCursor < blankRows;
  const isOnLast = cursorShows && rowsBelowCursor === blankRows;
  return isOnLast ? { lines, cursorBelow, cursorOnLast: true } : { lines, cursorBelow };
}

/**
 * For a program that gives a pane's text only as a file. The file lies in a private folder, in
 * memory where the system has one, and is deleted at once.
 */
export async function throughFile(
  write: (path: string) => Promise<unknown>,
): Promise<PaneText | null> {
  const folder = mkdtempSync(join(existsSync(IN_MEMORY) ? IN_MEMORY : tmpdir(), "beckon-"));
  try {
    const path = join(folder, "pane");
    await write(path);
    return existsSync(path) ? paneTextOf(readText(path)) : null;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
