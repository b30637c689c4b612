import { expect, it } from "vitest";
import { eventually } from "../support/beckon.ts";
import { BROWSER_PROGRAMS, stopClock, withBrowser } from "../support/browser.ts";
import { describeWith } from "../support/needs.ts";

const NAMES = "#cards .card:visible .name";
const FAILED = { shop: "errored", api: "errored", docs: "errored" };

describeWith(BROWSER_PROGRAMS, "the board as an inbox", () => {
  const openBoard = withBrowser();
  const button = (card, name) => card.getByRole("button", { name, exact: true });
  async function choose(card, menu, name) {
    await button(card, menu).click();
    await card.page().getByRole("menuitem", { name }).click();
  }

  it("counts finished work, dismisses all, marks one unread and forgets one", async () => {
    const { page, card, shows } = await openBoard({ shop: "errored", api: "done", docs: "done" });
    await shows("h1", ["1 needs you · 2 finished"]);
    await page.click("#dismiss-all");
    await shows("h1", ["No agents need attention"]);
    await button(card("docs"), "Mark unread").click();
    await shows("h1", ["1 finished"]);
    await choose(card("api"), "More", "Forget this session");
    await page.mouse.move(0, 0);
    await shows(NAMES, ["docs", "shop"]);
  });

  it("colours a reply that asks like a request, and not like a finish", async () => {
    const { card, report, shows } = await openBoard({ shop: "blocked", docs: "done" });
    await report("api", "done", { reason: "question" });
    await shows("h1", ["2 need you · 1 finished"]);
    const colourOf = (name) =>
      card(name)
        .locator(".state")
        .evaluate((state) => getComputedStyle(state).color);
    expect(await colourOf("api")).toBe(await colourOf("shop"));
    expect(await colourOf("api")).not.toBe(await colourOf("docs"));
  });

  it("makes a rule for a folder, lists it, and removes it", async () => {
    const { page, card, report, shows } = await openBoard({ shop: "blocked" });
    await report("scratch", "blocked", { cwd: "/tmp/scratch" });
    await choose(card("scratch"), "More", "Hide agents in /tmp/scratch");
    await shows(NAMES, ["shop"]);
    await button(page.locator("#rules"), "Remove").click();
    await shows(NAMES, ["shop", "scratch"]);
  });

  it.each(["More", "Snooze for"])("changes nothing for keys that browse %s", async (menu) => {
    const { page, card, shows } = await openBoard({ shop: "blocked" });
    const posted = [];
    page.on(
      "request",
      (sent) => sent.method() === "POST" && posted.push(sent.url().split("/").pop()),
    );
    await card("shop").getByLabel(menu).focus();
    for (const key of ["ArrowDown", "h", "End", "Enter", "Enter", "ArrowDown", "m", "h", "a"])
      await page.keyboard.press(key);
    for (const key of ["ArrowDown", "ArrowUp", "ArrowUp", "Escape", "p"])
      await page.keyboard.press(key);
    await shows(".card:has([data-do=pin][aria-pressed=true]) .name", ["shop"]);
    expect(posted).toEqual(["pin"]);
  });

  it("undoes Forget, Dismiss all and a new rule", async () => {
    const { page, card, beckon, report, shows } = await openBoard({ api: "done", ci: "crashed" });
    await report("shop", "blocked", { cwd: "/src/shop" });
    await shows(NAMES, ["shop", "ci", "api"]);
    const before = await beckon.rows();
    const undo = async (says) => {
      await shows("#toast p", [expect.stringMatching(says)]);
      expect(await beckon.rows()).not.toEqual(before);
      await page.keyboard.press("z");
      await eventually(async () => expect(await beckon.rows()).toEqual(before));
      await shows(NAMES, ["shop", "ci", "api"]);
    };
    await choose(card("shop"), "More", "Forget");
    await undo(/^Forgot .*shop/);
    await page.keyboard.press("a");
    await undo("Dismissed 2 sessions. 1 still needs you.");
    await choose(card("shop"), "More", "Hide agents in");
    await undo("New rule: Hide agents in /src/shop.");
  });

  it("offers no Dismiss for a block whose answer the agent will report", async () => {
    const { page, card, beckon, shows } = await openBoard();
    const ctx = { sessionId: "one", cwd: "/src/shop" };
    await beckon.post("/hooks/omp/tool_approval_requested", { ctx, toolCallId: "1" });
    await shows(".card[data-state=blocked] .name", ["shop"]);
    expect(await button(card("shop"), "Dismiss").count()).toBe(0);
    await card("shop").press("d");
    await shows("#toast", [expect.stringContaining("counts until it is answered")]);
    await choose(card("shop"), "More", "I have answered it");
    await shows("#toast", [expect.stringContaining("still reports that it waits")]);
    expect(await page.title()).not.toBe("Beckon");
  });

  it.each([
    ["Dismiss", (card) => button(card, "Dismiss").click()],
    ["I have answered it", (card) => choose(card, "More", "I have answered it")],
  ])("ends a block that no source confirms with “%s”, and says so", async (_, end) => {
    const { page, card, shows } = await openBoard({ shop: "blocked" });
    expect(await page.isDisabled("#dismiss-all")).toBe(true);
    await end(card("shop"));
    await shows("#toast", [expect.stringMatching(/shop.* as answered/)]);
    await eventually(async () => expect(await page.title()).toBe("Beckon"));
  });

  it("finds each word of a card, filters for what needs you, and dismisses only those", async () => {
    const { page, card, beckon, report, shows } = await openBoard({ ...FAILED, web: "working" });
    await report("cart", "blocked", { caption: "running cargo test" });
    await beckon.post("/v1/sessions/cart/snooze");
    await shows(NAMES, ["shop", "api", "docs", "web", "cart"]);
    const said = await card("cart").locator(".state, h2, p, .badges li").allInnerTexts();
    await page.fill("#search", said.join(" "));
    await shows(NAMES, ["cart"]);
    await page.fill("#search", "docs");
    await button(page, "Dismiss these").click();
    await page.fill("#search", "");
    await button(page, "Needs you").click();
    await shows(NAMES, ["shop", "api"]);
  });

  it("searches by any word, and groups by project", async () => {
    const { page, report, shows } = await openBoard();
    await report("cart", "blocked", { cwd: "/src/shop" });
    await report("guide", "errored", { cwd: "/src/docs" });
    await report("search", "working", { cwd: "/src/shop" });
    await shows(NAMES, ["cart", "guide", "search"]);
    await page.keyboard.press("g");
    await shows("#cards :is(.project, .name)", ["shop", "cart", "search", "docs", "guide"]);
    await page.keyboard.type("/SHOP work\n");
    await shows(NAMES, ["search"]);
    await shows(".card:focus .name", ["search"]);
    await page.fill("#search", "nothing like it");
    expect(await page.isVisible("#not-found")).toBe(true);
  });

  it("snoozes for a chosen length, and shows the time left, also of days", async () => {
    const { beckon, card, shows } = await openBoard({ shop: "blocked" });
    await choose(card("shop"), "Snooze for", "4h");
    await shows(".badges li", ["snoozed, 4h left"]);
    await beckon.post("/v1/sessions/shop/snooze", { for: "2d" });
    await shows(".badges li", ["snoozed, 2d left"]);
  });

  it.each([
    ["Snooze", (row) => row.snoozedUntil !== null],
    ["Mute", (row) => row.muted],
    ["Dismiss", (row) => row.seen],
  ])("lets a double click on %s change one card, and moves it later", async (name, changed) => {
    const { page, card, beckon, shows } = await openBoard(FAILED);
    await stopClock(page);
    await button(card("shop"), name).dblclick({ delay: 150 });
    await shows("h1", ["2 agents need attention"]);
    await shows(NAMES, ["shop", "api", "docs"]);
    await page.mouse.move(0, 0);
    await page.clock.runFor(500);
    await shows(NAMES, ["api", "docs", "shop"]);
    expect((await beckon.rows()).filter(changed).map((row) => row.name)).toEqual(["shop"]);
  });

  it.each(["s", "m"])("keeps the selection on the screen after %s", async (key) => {
    const many = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`n${n}`, "errored"]));
    const { page, shows } = await openBoard(many);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press(key);
    await shows(".card:focus .name", ["n1"]);
    expect(await page.evaluate("scrollY")).toBe(0);
  });

  it("leaves a newer name alone when the rename box was not touched", async () => {
    const { page, card, beckon, shows } = await openBoard({ shop: "blocked" });
    await button(card("shop"), "Rename").click();
    await beckon.post("/v1/sessions/shop/rename", { name: "cart" });
    await eventually(async () => expect(await page.textContent(".name")).toBe("cart"));
    await page.keyboard.press("Enter");
    await page.keyboard.press("m");
    await eventually(async () => expect(await beckon.rows()).toMatchObject([{ muted: true }]));
    await shows(NAMES, ["cart"]);
  });

  it("offers the command of a focus that failed, to copy", async () => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const { page, card, beckon } = await openBoard({ shop: "blocked" }, { permissions });
    const [session] = await beckon.rows();
    const command = "tmux attach -t work";
    const remedy = `\`beckon doctor\` may know more. Run: ${command}`;
    const json = { reached: "nothing", where: "tmux session work", remedy, command, session };
    await page.route("**/focus", (route) => route.fulfill({ json }));
    await button(card("shop"), "Focus").click();
    await button(page, "Copy").click();
    await button(page, "Copied").waitFor();
    expect(await page.evaluate("navigator.clipboard.readText()")).toBe("tmux attach -t work");
  });

  it("says so when next has nowhere to go", async () => {
    const { page, shows } = await openBoard({ shop: "working" });
    await page.dispatchEvent("#next", "click");
    await shows("#toast", [expect.stringContaining("nowhere to go")]);
  });

  it("says how many rows a table leaves out, and when the history cannot be loaded", async () => {
    const blocked = Object.fromEntries([..."abcdefg"].map((name) => [name, "blocked"]));
    const { page, report, shows } = await openBoard(blocked);
    const rows = page.locator(".tally").first().locator("td:first-child:visible");
    await button(page, "Show 2 more").first().click();
    expect(await rows.count()).toBe(7);
    await page.route("**/v1/stats*", (route) =>
      route.fulfill({ status: 500, json: { error: "disk" } }),
    );
    await report("a", "working");
    await shows("#history-failed", ["The history could not be loaded: disk"]);
  });
});
