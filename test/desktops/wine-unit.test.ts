// The unit tests, run by Bun's Windows build.
import { expect, it } from "vitest";
import { copyProject, wine } from "./support/wine.ts";

const PROJECT = "C:\\beckon";
const VITEST = ["bun.exe", "--bun", "node_modules/vitest/vitest.mjs", "run"];
/** Wine is several times slower than Windows at starting programs and opening files. */
const PATIENT = ["--maxWorkers=2", "--testTimeout=180000", "--hookTimeout=180000"];
/** For the same reason, the tests with random inputs take their fewest turns. */
const env = { BECKON_TEST_RUNS: "1" };

it("passes the unit tests", { timeout: 14 * 60_000 }, async () => {
  await copyProject(PROJECT);
  const command = [...VITEST, ...PATIENT, "--project=unit*"];
  const { code, output } = await wine(command, { cwd: PROJECT, env });
  console.log(code === 0 ? output.slice(output.lastIndexOf(" Test Files")) : output);
  expect(code).toBe(0);
  expect(output).toMatch(/Tests +\d{3,} passed/);
});
