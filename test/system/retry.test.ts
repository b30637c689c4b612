import { expect, it } from "vitest";
import { Backoff, doubling } from "../../src/system/backoff.ts";
import { waitFor } from "../../src/system/wait.ts";

const pausesOf = (backoff, tries) =>
  Array.from({ length: tries }, () => {
    backoff.started();
    return backoff.failed();
  });

it("doubles the pause after each try that fails at its start, up to the longest", () => {
  expect(pausesOf(new Backoff(doubling(250, 1500), Infinity), 5)).toEqual([
    250, 500, 1000, 1500, 1500,
  ]);
});

it("begins again after a try that has lasted, and not after one that never started", () => {
  const backoff = new Backoff(doubling(250, 1500), 0);
  expect(pausesOf(backoff, 2)).toEqual([250, 250]);
  expect([backoff.failed(), backoff.failed()]).toEqual([500, 1000]);
});

it("waits for the first answer, and gives none after the limit", async () => {
  const answers = [null, false, undefined, "here"];
  expect(await waitFor(() => answers.shift(), { everyMs: 1, limitMs: 20_000 })).toBe("here");
  expect(await waitFor(() => null, { everyMs: 1, limitMs: 5 })).toBeUndefined();
});
