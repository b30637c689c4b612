import { type RunOptions, run } from "../../system/run.ts";

/** The names of the open files of each process, among those that `filter` chooses. */
export async function openFiles(
  pids: readonly number[],
  filter: readonly string[],
  options?: RunOptions,
): Promise<Map<number, string[]>> {
  if (pids.length === 0) return new Map();
  const { stdout } = await run(
    ["lsof", "-nPw", "-a", "-p", pids.join(), ...filter, "-Fpn"],
    options,
  );
  const namesIn = (block: string) => [...block.matchAll(/^n(.*)$/gm)].map(([, name = ""]) => name);
  const blocks = stdout.split(/^p/m).slice(1);
  return new Map(blocks.map((block) => [Number.parseInt(block, 10), namesIn(block)]));
}

export async function holderOfPort(
  port: number,
  candidates: readonly number[],
): Promise<number | null> {
  // lsof matches either end of a connection, and prints "local->remote".
  const isLocalEnd = (name: string) => name.split("->")[0]?.endsWith(`:${port}`);
  const sockets = await openFiles(candidates, [`-iTCP:${port}`]);
  return [...sockets].find(([, names]) => names.some(isLocalEnd))?.[0] ?? null;
}
