import * as fs from "node:fs";
import { type Figure, Home, memoryMb, quantile, sideBySide } from "./harness.ts";
import { claudeStandIn, TRANSCRIPT_LINE } from "./sessions.ts";

export async function startup(): Promise<Figure[]> {
  const [full, empty] = [new Home(), new Home()];
  for (let index = 0; index < 10_000; index++)
    full.write(`.claude/projects/old-${index % 200}/${index}.jsonl`, TRANSCRIPT_LINE);
  const { transcript } = claudeStandIn(full, "live", "idle");
  // All but the last 16 MB is a hole, which costs no disk. Reading it would take as long.
  const end = fs.readFileSync(transcript);
  fs.truncateSync(transcript, 2 ** 31);
  fs.appendFileSync(transcript, `\n${TRANSCRIPT_LINE.repeat(8000)}${end}`);

  const sizes = new Map<Home, number[]>([
    [full, []],
    [empty, []],
  ]);
  const startOf = (home: Home) => async (): Promise<number> => {
    for (const suffix of ["", "-wal", "-shm"])
      fs.rmSync(`${home.path}/.beckon/beckon.db${suffix}`, { force: true });
    const began = performance.now();
    const { sessions } = await (await home.start("--no-tray")).snapshot();
    const took = performance.now() - began;
    if (home === full && sessions[0]?.state !== "done")
      throw new Error("the live transcript was not read");
    await Bun.sleep(1500);
    sizes.get(home)?.push(memoryMb(home.pid));
    await home.stop();
    return took;
  };
  const times = await sideBySide(7, startOf(full), startOf(empty));
  const [value = 0, baseline] = [...sizes.values()].map((all) => quantile(all, 0.5));
  return [
    {
      name: "Start-up with 10,000 old transcripts and a live one of 2 GB",
      unit: "ms",
      ...times,
      most: 2,
    },
    { name: "RSS after that start-up", unit: "MB", value, baseline, most: 1.2 },
  ];
}
