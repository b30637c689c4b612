import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parseJsonc } from "../../src/config/jsonc.ts";
import { loadConfig } from "../../src/config/load.ts";
import { DEFAULT_CONFIG } from "../../src/config/schema.ts";
import { describeOnPosix } from "../setup/support.ts";
import { Beckon } from "../support/beckon.ts";

it("writes a file that lists every setting at its default, and a schema beside it", async () => {
  const beckon = new Beckon();
  const path = (await beckon.run("config", "--path")).stdout.trim();
  const { $schema, ...settings } = (await loadConfig(path)).config;
  expect(settings).toEqual(DEFAULT_CONFIG);

  const uncommented = fs.readFileSync(path, "utf8").replace(/^ {2}\/\/ (?="\w+": )/gm, "");
  expect(Object.keys(parseJsonc(uncommented).value)).toEqual([...Object.keys(settings), "$schema"]);
  beckon.configure(uncommented);
  expect((await loadConfig(path)).config).toEqual({ ...DEFAULT_CONFIG, $schema });

  const { properties } = JSON.parse(fs.readFileSync(join(path, "..", $schema), "utf8"));
  expect(Object.keys(properties)).toEqual(["$schema", ...Object.keys(settings)]);
  expect(properties.count.items.enum).toContain("blocked");
});

describeOnPosix({}, "the editor", () => {
  it("gets the user's file as it was, and a mistake made there is named", async () => {
    const beckon = new Beckon({ EDITOR: "echo '{\"sonud\": 1}' | tee -a" });
    beckon.configure("// mine\n");
    const { code, stderr } = await beckon.run("config");
    expect([code, stderr]).toEqual([1, expect.stringContaining('no setting is named "sonud"')]);
    const path = join(beckon.env.BECKON_HOME, "config.json");
    expect(fs.readFileSync(path, "utf8")).toBe('// mine\n{"sonud": 1}\n');
  });
});
