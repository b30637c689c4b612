// The order of the cards, under a real pointer and keyboard while states change.
import { expect, it } from "vitest";
import { formatActivity, formatHeader } from "../../src/sessions/words.ts";
import { eventually } from "../support/beckon.ts";
import { BROWSER_PROGRAMS, stopClock, withBrowser } from "../support/browser.ts";
import { describeWith } from "../support/needs.ts";

const NAMES = "#cards .card:visible .name";
const STATES = ["blocked", "working", "errored", "done"];
const many = (count, state) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`n${n}`, state]));

describeWith(BROWSER_PROGRAMS, "the order of the board", () => {
  const openBoard = withBrowser();

  /** Lifts a card by its name, waits for `meanwhile`, and drops it on a point of another's box. */
  async function drag(from, onto, { meanwhile = async () => {}, steps = 1, gap = false } = {}) {
    const { mouse } = from.page();
    const [start, end] = [await from.locator(".name").boundingBox(), await onto.boundingBox()];
    await mouse.move(start.x + 4, start.y + 8);
    await mouse.down();
    await mouse.move(start.x + 24, start.y + 10, { steps: 2 });
    await meanwhile();
    const x = gap ? end.x + end.width + (end.x < 100 ? 4 : -end.width - 4) : end.x + end.width / 2;
    await mouse.move(x, end.y + end.height / 2, { steps });
    await mouse.up();
  }

  /** Waits until the cards show all that the watcher has, so that no late snapshot moves them. */
  async function caughtUp({ page, beckon }) {
    const rows = await beckon.rows();
    const wanted = rows.map((row) => [row.name, row.state, formatActivity(row) ?? "", row.pinned]);
    const drawn = (cards) =>
      cards.map((card) => [
        card.querySelector(".name").textContent,
        card.dataset.state,
        card.querySelector(".caption").textContent,
        card.querySelector("[data-do=pin]").ariaPressed === "true",
      ]);
    await eventually(async () => expect(await page.$$eval("#cards .card", drawn)).toEqual(wanted));
    return rows.map(({ name }) => name);
  }

  it("lands 50 drags of 50, and is that of `status` after a restart", async () => {
    const board = await openBoard(many(12, "working"), { viewport: { width: 1200, height: 1100 } });
    const { page, beckon, card, report, shows } = board;
    const listed = async () => (await beckon.rows()).map(({ name }) => name);
    let rolls = 0;
    const roll = (sides) => Bun.hash.crc32(`${Bun.hash(`roll ${rolls++}`)}`) % sides;
    for (let move = 0; move < 50; move++) {
      if (move % 4 === 0) await beckon.post("/v1/order", { ids: [] });
      await page.keyboard.press("Escape");
      const before = await caughtUp(board);
      const from = roll(12);
      const to = (from + 1 + roll(11)) % 12;
      async function meanwhile() {
        const caption = roll(2) ? "running make" : undefined;
        await report(`n${roll(12)}`, STATES[roll(4)], { caption });
        await shows("h1", [formatHeader(await beckon.snapshot())]);
      }
      const how = { meanwhile, steps: 1 + roll(3), gap: roll(4) === 0 };
      // The report may have put the card there already, so the order does not tell of the request.
      const answered = page.waitForResponse("**/v1/order");
      await Promise.all([answered, drag(card(before[from]), card(before[to]), how)]);
      const ahead = before.toSpliced(from, 1).slice(0, to);
      await eventually(async () => {
        const stored = await listed();
        expect(stored.slice(0, to + 1), `move ${move}`).toEqual([...ahead, before[from]]);
        expect(await page.locator(NAMES).nth(to).innerText()).toBe(before[from]);
      });
    }
    const last = await listed();
    await beckon.stop("SIGKILL");
    await beckon.start();
    const { sessions } = JSON.parse((await beckon.run("status", "--json")).stdout);
    expect(sessions.map(({ name }) => name)).toEqual(last);
    await page.waitForSelector("body[data-link=live]");
    await shows(NAMES, last);
  }, 300_000);

  it("goes back to the watcher's order if no snapshot follows the answer to a drag", async () => {
    const { page, card, shows } = await openBoard(many(3, "working"));
    const held = Promise.withResolvers();
    await page.route("**/v1/order", held.resolve);
    await drag(card("n2"), card("n0"));
    await shows(NAMES, ["n2", "n0", "n1"]);
    await (await held.promise).fulfill({ json: {} });
    await shows(NAMES, ["n0", "n1", "n2"]);
  });

  it("pins within one project while grouped, and moves no project", async () => {
    const board = await openBoard({}, { viewport: { width: 1200, height: 1100 } });
    const { page, beckon, card, report, shows } = board;
    for (const name of ["a1", "a2", "a3", "b1", "b2", "b3"])
      await report(name, "working", { cwd: `/src/${name[0]}` });
    await shows(NAMES, ["a1", "a2", "a3", "b1", "b2", "b3"]);
    await page.keyboard.press("g");
    await shows("#cards .project", ["a", "b"]);
    await drag(card("b3"), card("b1"));
    await shows(NAMES, ["a1", "a2", "a3", "b3", "b1", "b2"]);
    await drag(card("a2"), card("b2"));
    await shows("#toast", [expect.stringContaining("stays in its project")]);
    const pinned = async () => (await beckon.rows()).filter((row) => row.pinned);
    await eventually(async () => expect(await pinned()).toMatchObject([{ name: "b3" }]));
  });

  it("lets a new block past a pointer that rests, and takes no click meant for the last card", async () => {
    const { page, beckon, card, report, shows, rowHas } = await openBoard(many(3, "working"));
    await stopClock(page);
    await card("n0").getByLabel("Mute").hover();
    await report("n2", "blocked");
    await shows("h1", [formatHeader({ attention: 1, unread: 0, hostsDown: [] })]);
    await shows(NAMES, ["n0", "n1", "n2"]);
    await page.clock.runFor(1500);
    await shows(NAMES, ["n2", "n0", "n1"]);
    await page.mouse.down();
    await page.mouse.up();
    await card("n1").getByLabel("Mute").click();
    await rowHas("n1", { muted: true });
    expect((await beckon.rows()).filter((row) => row.muted)).toHaveLength(1);
  });

  it("fits 40 sessions in one line each, and keeps the count and the selection in sight", async () => {
    const { page, card, report, shows } = await openBoard(many(40, "errored"));
    expect((await card("n0").boundingBox()).height).toBeLessThan(32);
    for (const view of ["compact", "full"]) {
      const [first] = await page.locator(NAMES).allInnerTexts();
      await page.evaluate("scrollTo(0, 0)");
      await card(first).focus();
      await report(first, "working");
      await shows("#cards .card:last-child:focus .name", [first]);
      const [header, box] = [
        await page.locator("header").boundingBox(),
        await card(first).boundingBox(),
      ];
      const inSight = box.y >= header.height && box.y + box.height <= 800;
      expect([view, header.y, inSight]).toEqual([view, 0, true]);
      await page.keyboard.press("c");
    }
  });
});
