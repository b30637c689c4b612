import { expect, it } from "vitest";
import { pageOf } from "../../src/gnome-shell/extension/page.ts";

const item = (id, children = undefined) => ({ id, label: id, enabled: true, children });
const menu = [item("row"), item("manage", [item("shop", [item("mute")]), item("api", [])])];
const summary = (path, items = menu) =>
  pageOf(items, path)
    .filter(({ label }) => label)
    .map(({ label, opens, isBack }) => [isBack ? `< ${label}` : label, opens]);

it("shows the top of the menu, where only a submenu leads to another page", () => {
  expect(summary([])).toEqual([
    ["row", undefined],
    ["manage", ["manage"]],
  ]);
});

it("heads a submenu's page with the way back", () => {
  expect(summary(["manage", "shop"])).toEqual([
    ["< shop", ["manage"]],
    ["mute", undefined],
  ]);
});

it("falls back to the nearest page above a submenu that has gone", () => {
  expect(summary(["manage", "docs"])).toEqual(summary(["manage"]));
  expect(summary(["manage", "shop"], [item("row")])).toEqual([["row", undefined]]);
});
