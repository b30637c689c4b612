import { expect, it } from "vitest";
import { execute, SILENT } from "../../setup/support.ts";
import { describeWith } from "../../support/needs.ts";
import { ROOT } from "./machine.ts";

describeWith({ actionlint: "actionlint" }, "the GitHub Actions workflow", () => {
  it("passes actionlint", async () => {
    expect(await execute(["actionlint", ".github/workflows/test.yml"], { cwd: ROOT })).toEqual(
      SILENT,
    );
  });
});
