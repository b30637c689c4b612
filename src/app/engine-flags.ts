import { platform } from "../platform/current.ts";
import { selfCommand } from "../system/self.ts";

/**
 * JavaScriptCore reads these only as it starts. Its compilers would cost the watcher 14 MB, so they wait for code that is
 * called thousands of times between two cool-downs, as in a storm of hooks.
 */
const LEAN_ENGINE = {
  BUN_JSC_thresholdForJITAfterWarmUp: "50000",
  BUN_JSC_thresholdForJITSoon: "50000",
  BUN_JSC_thresholdForOptimizeAfterWarmUp: "50000",
  BUN_JSC_thresholdForOptimizeAfterLongWarmUp: "50000",
  BUN_JSC_thresholdForOptimizeSoon: "50000",
  BUN_JSC_useFTLJIT: "0",
  // Freeing at once spares a thread that would wake with every tick.
  MIMALLOC_PURGE_DELAY: "0",
};
const MARK = "BECKON_LEAN";

/** Whether this process is the outcome of `relaunchLean`. Its settings are not passed on: some agents run on Bun too. */
export function wasRelaunched(): boolean {
  const relaunched = process.env[MARK] === `${process.pid}`;
  if (relaunched) for (const name of [MARK, ...Object.keys(LEAN_ENGINE)]) delete process.env[name];
  return relaunched;
}

/** Becomes the same command in less memory, under the same pid. Where that cannot be done, it returns. */
export function relaunchLean(args: readonly string[]): void {
  if (!platform.posix || !process.execve) return;
  const [program = "", ...flags] = selfCommand();
  process.execve(program, [program, ...flags, ...args], {
    ...process.env,
    ...LEAN_ENGINE,
    [MARK]: `${process.pid}`,
  });
}

/**
 * Drops compiled code and garbage after a minute in which memory has grown by a fifth, and otherwise every ten minutes:
 * idle calls add up too, and would start the compilers in the end.
 */
export function stayLean(): void {
  let least = 0;
  let minutes = 0;
  setInterval(() => {
    const size = process.memoryUsage.rss();
    least = Math.min(least, size);
    if (++minutes < 10 && size < least * 1.2) return;
    Bun.shrink();
    [least, minutes] = [size, 0];
  }, 60_000).unref();
}
