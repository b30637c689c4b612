import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { planInstall } from "../../src/setup/plan.ts";
import { describeOnPosix, newcomer, setupOf, TARGET } from "./support.ts";

describeOnPosix({}, "Cursor's hooks", () => {
  it("go where it looks, and leave the folder that its variable names", async () => {
    const beckon = newcomer();
    const moved = join(beckon.home, "moved");
    const hook = join(beckon.env.BECKON_HOME, "hook");
    beckon.env.CURSOR_CONFIG_DIR = moved;
    beckon.write(
      "moved/hooks.json",
      planInstall(setupOf("cursor"), null, { ...TARGET, hook }).toString(),
    );
    beckon.write(".beckon/profiles.json", { cursor: [moved] });
    expect((await beckon.run("install", "cursor", "--yes", "--no-login")).code).toBe(0);
    const hasHooks = (folder) => {
      const file = join(beckon.home, folder, "hooks.json");
      return fs.existsSync(file) && fs.readFileSync(file, "utf8").includes(hook);
    };
    expect([".cursor", "moved"].map(hasHooks)).toEqual([true, false]);
  });
});
