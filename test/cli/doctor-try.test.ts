import { expect, it } from "vitest";
import { withoutQuotations } from "../../src/cli/doctor-secrets.ts";

it.each([
  ["tmux failed: can't find session: acme. Go there.", "tmux failed."],
  ["The menu-bar item is not running (no such user ann)", "The menu-bar item is not running"],
  ["The menu-bar item is not running (/Users/ann/x: denied)", "The menu-bar item is not running"],
  ["The tray is not shown (no user ann: error 2)", "The tray is not shown"],
  ["Check that you may write C:\\Users\\Ann Lee\\notes now", "Check that you may write …"],
  ["The display annsbox:0 is on another machine", "The display …"],
  ['No tab is called "payroll"', "No tab is called …"],
  ["off (--no-tray)", "off (--no-tray)"],
  ["Start one, such as dunst or mako.", "Start one, such as dunst or mako."],
])("keeps only Beckon's own words of %j for a bug report", (text, kept) => {
  expect(withoutQuotations(text)).toBe(kept);
});
