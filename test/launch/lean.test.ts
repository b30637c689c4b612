import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";

const entryOf = (beckon) =>
  fs
    .readFileSync(`/proc/${beckon.process.pid}/cmdline`, "utf8")
    .split("\0")
    .find((word) => word.endsWith(".js"));

describe.runIf(process.platform === "linux")("the watcher's bundle", () => {
  it("is what runs, and is made only once", async () => {
    const beckon = await new Beckon().start();
    const entry = entryOf(beckon);
    expect(entry).toContain(join(beckon.env.BECKON_HOME, "bundle"));
    const { ino, mtimeMs } = fs.statSync(entry);
    await beckon.stop();
    await beckon.start();
    expect(fs.statSync(entryOf(beckon))).toMatchObject({ ino, mtimeMs });
  });

  it.each([
    ["deleted", (file) => fs.rmSync(file)],
    ["cut short", (file) => fs.truncateSync(file, 10)],
  ])("is made anew when a file of it was %s", async (_, damage) => {
    const beckon = await new Beckon().start();
    const entry = entryOf(beckon);
    const whole = fs.readFileSync(entry, "utf8");
    await beckon.stop();
    damage(entry);
    await beckon.start();
    expect(fs.readFileSync(entryOf(beckon), "utf8")).toBe(whole);
  });

  it("finds the packages' own files where they are", async () => {
    const folder = dirname(entryOf(await new Beckon().start()));
    const code = fs
      .readdirSync(folder)
      .map((name) => fs.readFileSync(join(folder, name), "utf8"))
      .join();
    expect(code).not.toMatch(/import\.meta\.(dirname|url|filename)/);
    const [, from, to] = /vendorDir=\w+\.resolve\("([^"]+)","([^"]+)"\)/.exec(code);
    expect(fs.readdirSync(join(from, to))).toContain("snoreToast");
  });

  it("passes none of the engine's settings on to the programs that it runs", async () => {
    const beckon = new Beckon();
    const file = join(beckon.home, "variables");
    await beckon
      .configure({ push: { after: "0s", command: ["sh", "-c", 'env >"$0"', file] } })
      .start();
    await beckon.post("/hooks/custom", { session: "shop", state: "blocked" });
    await eventually(() => expect(fs.readFileSync(file, "utf8")).toContain("BECKON_TITLE="));
    expect(fs.readFileSync(file, "utf8")).not.toMatch(/BUN_JSC|MIMALLOC|BECKON_LEAN/);
  });
});
