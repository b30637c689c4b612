import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";

describe.runIf(process.platform === "linux")("the engine flags", () => {
  it("passes none of the engine's settings on to the programs that it runs", async () => {
    const beckon = new Beckon();
    const file = join(beckon.home, "variables");
    await beckon
      .configure({ push: { after: "0s", command: ["sh", "-c", 'env >"$0"', file] } })
      .start();
    await beckon.post("/hooks/custom", { session: "shop", state: "blocked" });
    await eventually(() => expect(fs.readFileSync(file, "utf8")).toContain("BECKON_TITLE="));
    expect(fs.readFileSync(file, "utf8")).not.toMatch(
      /BUN_(JSC|FEATURE)|MIMALLOC|BECKON_RELAUNCHED/,
    );
  });
});
