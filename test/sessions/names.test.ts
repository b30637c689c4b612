import { beforeEach, describe, expect, it } from "vitest";
import { formatPlace, formatRequest } from "../../src/sessions/words.ts";
import { Inbox } from "../support/inbox.ts";
import { aSession } from "../support/sessions.ts";

let world;
beforeEach(() => {
  world = new Inbox();
});

async function place(id, cwd, surroundings = {}) {
  await world.report(id, "ready", 1000, { name: undefined, cwd });
  await world.tell(id, [{ kind: "placed", surroundings }]);
}

it("names a session as the user did in Beckon, in the agent, on the window, or by its folder", async () => {
  const names = [];
  for (const given of [{}, { windowName: "window" }, { typedName: "typed" }]) {
    await place("a", "/src/shop", given);
    names.push(world.row.name);
  }
  world.act({ kind: "rename", name: "own" });
  expect([...names, world.row.name]).toEqual(["shop", "window", "typed", "own"]);
  expect(world.row.project).toBe("shop");
});

it.each([
  ["cart", "worktree-cart", "214 shop/cart"],
  ["cart", "feature/cart", "214 shop/cart"],
  ["shop-cart", "cart", "214 shop/cart"],
  ["shopping", "main", "214 shop/shopping (main)"],
  ["art", "cart", "214 shop/art (cart)"],
])("writes the worktree %s on %s as %s", (worktree, branch, words) => {
  expect(formatPlace(aSession({ name: worktree, worktree, branch }))).toBe(words);
});

it("says where alike rows are, and only those", async () => {
  await place("a", "/src/shop", { pane: "work:1" });
  await place("b", "/src/shop", { pane: "work:2" });
  await place("c", "/old/api", { pane: "work:3" });
  await place("d", "/src/api", { pane: "work:4" });
  await place("e", "/src/docs", { pane: "work:5" });
  expect(world.rows.map((row) => formatPlace(row))).toEqual([
    "101 shop in work:1",
    "102 shop in work:2",
    "103 api in old/api",
    "104 api in src/api",
    "105 docs",
  ]);
});

describe("what the user types", () => {
  it.each([
    ["102", [102]],
    ["SHOP", [101]],
    ["shop/cart", [102]],
    ["car", [102]],
    ["Café", [103]],
    ["cafe\u0301", [103]],
    ["api", [103]],
    ["login", [103]],
    ["sho", [101, 102]],
    ["205", []],
    [" ", []],
  ])("%j finds %j", async (typed, numbers) => {
    await place("a", "/src/shop");
    await place("b", "/src/shop/.trees/cart", { project: "shop", worktree: "cart" });
    await place("c", "/src/api", { typedName: "café menu", branch: "fix/login-2051" });
    expect(world.engine.named(typed).map(({ number }) => number)).toEqual(numbers);
  });
});

it.each([
  ["blocked", "permission", "editing cart.ts", "wants to edit cart.ts"],
  ["blocked", "permission", "searching", "wants to search"],
  ["blocked", "permission", "constructor of a cart", null],
  ["blocked", "question", "running git push", null],
  ["working", null, "running git push", null],
])("words %s, %s, %s as %s", (state, reason, caption, words) => {
  expect(formatRequest({ state, reason, caption })).toBe(words);
});
