import { platform as current } from "../platform/current.ts";
import type { Platform } from "../platform/platform.ts";
import { plain } from "../sessions/words.ts";
import { newQueue } from "../system/queue.ts";
import { type Run, run } from "../system/run.ts";
import { playWithFirst } from "./players.ts";

const LIMIT_MS = 20_000;

const queue = newQueue();
let requests = 0;

/**
 * Says the text in the system's voice. Texts never overlap, and of those that wait only the newest
 * is said. It never throws.
 */
export function speak(
  text: string,
  platform: Platform = current,
  runner: Run = run,
): Promise<void> {
  // `say` and espeak take [[…]] as commands, and speech-dispatcher takes <…> as markup.
  const words = plain(text.replace(/[[\]<>]/g, " "), 200);
  const request = ++requests;
  return queue(async () => {
    const isNewest = request === requests;
    if (isNewest && words) await playWithFirst(platform.voices(words), LIMIT_MS, runner);
  });
}
