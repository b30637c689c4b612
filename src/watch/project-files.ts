// A project's folder may never answer: its server is gone, or macOS is asking the user for leave.
// So it is read off the main thread, and one file at a time, which holds up one thread at most.
import { exists, readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { decodeText } from "../system/encoding.ts";
import { newQueue } from "../system/queue.ts";

const MAX_BYTES = 1 << 20;
const oneAtATime = newQueue();

/** This folder or the nearest above it that holds `name`. */
export async function folderHolding(name: string, folder: string): Promise<string | null> {
  if (await oneAtATime(() => exists(join(folder, name)).catch(() => false))) return folder;
  return dirname(folder) === folder ? null : folderHolding(name, dirname(folder));
}

/** The text of a small regular file, or "" where there is none. */
export function readProjectFile(path: string): Promise<string> {
  async function read(): Promise<string> {
    const stats = await stat(path);
    return stats.isFile() && stats.size <= MAX_BYTES ? decodeText(await readFile(path)) : "";
  }
  return oneAtATime(read).catch(() => "");
}
