import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Cover, isFirstCover } from "../../src/tray/appkit/cover.ts";
import { tempFolder } from "../support/beckon.ts";

vi.mock("../../src/platform/macos/idle.ts", () => ({ idleMs: () => idle.ms }));
const idle = vi.hoisted(() => ({ ms: 0 }));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it("tells of an item that stays covered while the user is there, and of its return", () => {
  const told = [];
  const cover = new Cover((stays) => told.push(stays));
  const coveredFor = (minutes, idleMs) => {
    idle.ms = idleMs;
    cover.set(true);
    vi.advanceTimersByTime(minutes * 60_000);
    cover.set(false);
    return told;
  };
  expect(coveredFor(1, 0)).toEqual([]);
  expect(coveredFor(60, 600_000)).toEqual([]);
  expect(coveredFor(60, 0)).toEqual([true, false]);
});

it("has the user told only once", () => {
  const home = tempFolder();
  expect([isFirstCover(home), isFirstCover(home)]).toEqual([true, false]);
});
