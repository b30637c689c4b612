import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { repeatedSearch } from "../../src/watch/process-search.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function scene() {
  const names = new Map([
    [1, "init"],
    [2, "wanted"],
  ]);
  const read = [];
  const table = {
    pids: () => [...names.keys()],
    get: (pid) => read.push(pid) && { pid, name: names.get(pid) },
  };
  const search = repeatedSearch(({ name }) => name === "wanted");
  const after = (ms) => {
    vi.advanceTimersByTime(ms);
    read.length = 0;
    return search(table).map(({ pid }) => pid);
  };
  return { names, read, after, table };
}

it("reads only what is new or has matched, once the others have settled", () => {
  const { names, read, after } = scene();
  for (const ms of [0, 5000]) after(ms);
  names.set(3, "wanted");
  expect([after(5000), read]).toEqual([
    [2, 3],
    [2, 3],
  ]);
});

it("finds a process that gets its name a moment after its start", () => {
  const { names, after } = scene();
  names.set(3, "sh");
  for (const ms of [0, 10, 10]) after(ms);
  names.set(3, "wanted");
  expect(after(5000)).toEqual([2, 3]);
});

it("finds a pid that was given out again during a long pause", () => {
  const { names, after } = scene();
  for (const ms of [0, 5000]) after(ms);
  names.set(1, "wanted");
  expect(after(600_000)).toEqual([1, 2]);
});

it("does not read a process that the table knows to have settled as another", () => {
  const { names, read, after, table } = scene();
  table.settled = (pid) => ({ pid, name: names.get(pid) });
  expect([after(0), read]).toEqual([[2], [2]]);
});
