import { expect, it } from "vitest";
import { execute, SILENT } from "../../setup/support.ts";
import { describeWith } from "../../support/needs.ts";
import { ROOT } from "./machine.ts";

describeWith({ actionlint: "actionlint" }, "each GitHub Actions workflow", () => {
  it("passes actionlint", async () => {
    expect(await execute(["actionlint"], { cwd: ROOT })).toEqual(SILENT);
  });
});
