import { expect, it } from "vitest";
import { parseDuration } from "../../src/config/duration.ts";

it.each([
  ["1 h", 60],
  ["1H", 60],
  ["1h30", 90],
  ["1 h 30", 90],
  ["1,5h", 90],
  ["1,25 hours", 75],
  [".5h", 30],
  ["1\u00a0h", 60],
  ["1h, 30m", 90],
  ["1 hour and 30 minutes", 90],
  ["1m30", 1.5],
  ["1d12", 36 * 60],
  [" 20  min ", 20],
])("reads %j as %d minutes", (text, minutes) => {
  expect(parseDuration(text)).toBe(minutes * 60_000);
});

it.each(["", "20", "1,500s", "1,5", "1:30", "-1h", "1h300", "soon", "1 month", "2000w"])(
  "refuses %j",
  (text) => expect(parseDuration(text)).toBeNull(),
);
