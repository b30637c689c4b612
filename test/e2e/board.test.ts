import { expect, it } from "vitest";
import { eventually } from "../support/beckon.ts";
import { BROWSER_PROGRAMS, withBrowser } from "../support/browser.ts";
import { describeWith } from "../support/needs.ts";

const NAMES = "#cards .name";
const THREE = { shop: "blocked", api: "errored", docs: "working" };

describeWith(BROWSER_PROGRAMS, "the board in Chromium", () => {
  const openBoard = withBrowser();

  it("warns in its title and headline for as long as a host's link is down", async () => {
    const { beckon, page, shows } = await openBoard();
    const pipe = { command: ["false"], cwd: "/", env: {} };
    const ssh = { folder: "/home/dev/.beckon-remote", profiles: [], engine: true, pipe };
    const link = (remotes) => {
      beckon.write(".beckon/remotes.json", { remotes });
      return beckon.post("/v1/remotes/reload");
    };
    await link([{ host: "devbox", token: "t".repeat(43), ssh }]);
    await shows("h1", ["The link to devbox is down"]);
    expect(await page.title()).toBe("⚠ The link to devbox is down");
    await link([]);
    await shows("h1", ["No agents need attention"]);
    expect(await page.title()).toBe("Beckon");
  });

  it("goes from empty to live cards, with a timer that runs and a timeline", async () => {
    const { page, report, shows, complaints, card } = await openBoard();
    expect(await page.isVisible("#empty")).toBe(true);
    await report("docs", "working");
    await report("shop", "blocked", { caption: "running cargo test" });
    await shows("h1", ["1 agent needs attention"]);
    await shows(".card .state", ["Needs permission", "Working"]);
    expect(await card("shop").innerText()).toMatch(/\d{3} shop[\s\S]*allow cargo test\?/);
    expect([await page.title(), await page.isVisible("#empty")]).toEqual(["(1) Beckon", false]);

    const timer = card("shop").locator(".timer");
    const before = await timer.innerText();
    await eventually(async () => expect(await timer.innerText()).not.toBe(before));
    await page.waitForSelector(".lane .span[data-state=blocked]");
    await page.waitForSelector(".tally >> text=running cargo test");

    await report("shop", "working");
    await shows("h1", ["No agents need attention"]);
    expect(complaints).toEqual([]);
  });

  it("snoozes, dismisses, mutes and pauses with a click", async () => {
    const { page, card, rowHas, shows, beckon } = await openBoard(THREE);
    const click = (name, button) =>
      card(name).getByRole("button", { name: button, exact: true }).click();
    await click("shop", "Snooze");
    await rowHas("shop", { needsAttention: false, snoozedUntil: expect.any(String) });
    await click("shop", "Unsnooze");
    await rowHas("shop", { needsAttention: true });
    await click("api", "Dismiss");
    await rowHas("api", { seen: true });
    await click("docs", "Mute");
    await rowHas("docs", { muted: true });
    await page.click("#pause");
    await shows("#pause", ["Resume notifications"]);
    expect(await beckon.snapshot()).toMatchObject({ paused: true, attention: 1 });
  });

  it("says so when it cannot reach a session", async () => {
    const { page, card } = await openBoard(THREE);
    await card("shop").getByRole("button", { name: "Focus" }).click();
    await eventually(async () =>
      expect(await page.innerText("#toast")).toMatch(/^Could not go to \d{3} shop\. \S/),
    );
  });

  it("keeps a half-typed name while the cards change places", async () => {
    const { page, card, report, shows, rowHas } = await openBoard(THREE);
    await card("docs").getByRole("button", { name: "Rename" }).click();
    await page.keyboard.type("spare ");
    await report("shop", "ready");
    await report("docs", "blocked");
    await shows(".card .state", ["Needs permission", "Failed", "Ready"]);
    await page.keyboard.type("docs\n");
    await rowHas("spare docs", { muted: false, pinned: false, snoozedUntil: null });

    await shows(NAMES, ["spare docs", "api", "shop"]);
    await page.keyboard.type("rnever");
    await page.keyboard.press("Escape");
    await page.keyboard.press("m");
    await rowHas("spare docs", { muted: true });
  });

  it("opens on the name that the menu asks to change", async () => {
    const fragment = async (beckon) => `&rename=${(await beckon.rows())[1].id}`;
    const { page, shows } = await openBoard(THREE, { fragment });
    await page.keyboard.type("gateway\n");
    await shows(NAMES, ["shop", "gateway", "docs"]);
  });

  it("reorders by dragging, for good, until the order is reset", async () => {
    const { page, card, shows, beckon } = await openBoard(THREE);
    await card("docs").locator(".state").dragTo(card("shop"));
    await shows(NAMES, ["docs", "shop", "api"]);
    expect((await beckon.rows()).map(({ pinned }) => pinned)).toEqual([true, false, false]);
    await card("docs").locator(".state").dragTo(card("api"));
    await shows(NAMES, ["shop", "api", "docs"]);
    await card("api").locator(".state").dragTo(card("shop"));
    await shows(NAMES, ["api", "shop", "docs"]);
    await page.reload();
    await shows(NAMES, ["api", "shop", "docs"]);
    await page.click("#reset");
    await shows(NAMES, ["shop", "api", "docs"]);
  });

  it("is usable by keyboard, and the selection stays where the user is", async () => {
    const { page, shows, rowHas } = await openBoard({ ...THREE, web: "ready" });
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("ArrowDown", "ArrowDown");
    await shows(".card:focus .name", ["web"]);
    await press("Shift+ArrowUp");
    await shows(NAMES, ["web", "shop", "api", "docs"]);
    await press("ArrowRight", "s");
    await shows(NAMES, ["web", "api", "docs", "shop"]);
    await shows(".card:focus .name", ["api"]);
    await press("d");
    await rowHas("api", { seen: true });
    await press("Enter");
    await page.waitForSelector("#toast:not(:empty)");
  });

  it("shows markup in a name or a caption as text", async () => {
    const name = '<img src=x onerror="alert(1)">';
    const { page, report, shows, complaints } = await openBoard();
    await report(name, "blocked", { caption: "<b>bold</b>", cwd: "/home/dev/<i>" });
    await shows(NAMES, [name]);
    await page.waitForSelector(".tally >> text=<b>bold</b>");
    expect([await page.locator("main :is(img, b, i)").count(), complaints]).toEqual([0, []]);
  });

  it("fits twenty long names in a narrow window, light and dark", async () => {
    const sessions = Object.fromEntries(
      Array.from({ length: 20 }, (_, index) => [`${"W".repeat(70)}${index}`, "errored"]),
    );
    const { page, shows } = await openBoard(sessions, { viewport: { width: 320, height: 600 } });
    await shows("h1", ["20 agents need attention"]);
    await page.waitForSelector("#today");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
  });
});
