import { selfCommand } from "../setup/self.ts";

/** JavaScriptCore reads these only as it starts. The watcher has little hot code, and the compilers would cost it 14 MB. */
const LEAN_ENGINE = {
  BUN_JSC_useDFGJIT: "0",
  BUN_JSC_thresholdForJITAfterWarmUp: "50000",
  BUN_JSC_thresholdForJITSoon: "50000",
};
const MARK = "BECKON_LEAN";

/** Whether this process is the outcome of `relaunchLean`. Its settings are not passed on: some agents run on Bun too. */
export function wasRelaunched(): boolean {
  const relaunched = process.env[MARK] === `${process.pid}`;
  if (relaunched) for (const name of [MARK, ...Object.keys(LEAN_ENGINE)]) delete process.env[name];
  return relaunched;
}

/** Becomes the same command in less memory, under the same pid. Where that cannot be done, it returns. */
export async function relaunchLean(home: string, args: readonly string[]): Promise<void> {
  if (process.platform === "win32" || !process.execve) return;
  const [program = "", ...flags] = selfCommand();
  try {
    // A single-file build is a bundle already.
    if (flags.length > 0) flags.splice(-1, 1, await (await import("./bundle.ts")).cachedBundle(home));
  } catch {
    // With a full disk, say, it runs from the source.
  }
  process.execve(program, [program, ...flags, ...args], { ...process.env, ...LEAN_ENGINE, [MARK]: `${process.pid}` });
}
