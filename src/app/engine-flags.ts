import { platform } from "../platform/current.ts";
import { selfCommand } from "../system/self.ts";

/**
 * JavaScriptCore reads these only as it starts. Its compilers would cost the watcher 14 MB, so they
 * are kept for code that runs tens of thousands of times, as in a flood of hooks.
 */
export const LOW_MEMORY_FLAGS = {
  BUN_JSC_thresholdForJITAfterWarmUp: "50000",
  BUN_JSC_thresholdForJITSoon: "50000",
  BUN_JSC_thresholdForOptimizeAfterWarmUp: "50000",
  BUN_JSC_thresholdForOptimizeAfterLongWarmUp: "50000",
  BUN_JSC_thresholdForOptimizeSoon: "50000",
  BUN_JSC_useFTLJIT: "0",
  // Freeing at once spares a thread that would wake with every tick.
  MIMALLOC_PURGE_DELAY: "0",
  // Bun would collect every second, which costs as much as all that an idle watcher does.
  BUN_GC_TIMER_INTERVAL: "30000",
  // Each thread that helps to load the source would keep its memory for good.
  BUN_FEATURE_FLAG_DISABLE_ASYNC_TRANSPILER: "1",
};
const RELAUNCHED_PID = "BECKON_RELAUNCHED";

/** Whether this process was started by `relaunchWithFlags`. */
export function wasRelaunched(): boolean {
  const relaunched = process.env[RELAUNCHED_PID] === `${process.pid}`;
  if (relaunched) forgetFlags();
  return relaunched;
}

/**
 * Takes the flags out of the environment: some of the programs that Beckon starts run on Bun too.
 */
export function forgetFlags(): void {
  for (const name of [RELAUNCHED_PID, ...Object.keys(LOW_MEMORY_FLAGS)]) delete process.env[name];
}

/** Replaces this process with one that has the flags. Where that cannot be done, it returns. */
export function relaunchWithFlags(args: readonly string[]): void {
  if (!platform.posix || !process.execve) return;
  const [program = "", ...flags] = selfCommand();
  process.execve(program, [program, ...flags, ...args], {
    ...process.env,
    ...LOW_MEMORY_FLAGS,
    [RELAUNCHED_PID]: `${process.pid}`,
  });
}
