import { platform as current } from "../platform/current.ts";
import type { Platform } from "../platform/platform.ts";
import { type Run, run } from "../system/run.ts";
import { playWithFirst } from "./players.ts";

const LIMIT_MS = 5000;

/** Plays one of the system's own sounds. It never throws. */
export function playSound(
  urgent: boolean,
  platform: Platform = current,
  runner: Run = run,
): Promise<void> {
  return playWithFirst(platform.soundPlayers(urgent), LIMIT_MS, runner);
}
