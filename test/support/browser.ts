// The board of a real watcher, in real Chromium.
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { Beckon, eventually } from "./beckon.ts";

export const BROWSER_PROGRAMS = { chromium: "chromium" };

/** Call inside a `describe`. The result opens a board over sessions given as { name: state }. */
export function withBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: Bun.which("chromium", { PATH: process.env.PATH }),
    });
  });
  afterAll(() => browser?.close());

  return async (
    sessions = {},
    { beckon = new Beckon(), fragment = async () => "", ...options } = {},
  ) => {
    await beckon.start();
    const report = async (name, state, more) => {
      const body = {
        session: name,
        name,
        state,
        ...(state === "blocked" && { reason: "permission" }),
        ...more,
      };
      expect((await beckon.post("/hooks/custom", body)).status).toBe(204);
    };
    for (const [name, state] of Object.entries(sessions)) await report(name, state);
    const context = await browser.newContext({
      viewport: { width: 1100, height: 800 },
      ...options,
    });
    onTestFinished(() => context.close());
    context.setDefaultTimeout(15_000);
    const page = await context.newPage();
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    const address = async () => (await beckon.run("open", "--print")).stdout.trim();
    const url = await address();
    await page.goto(url + (await fragment(beckon)));
    await page.waitForSelector("body[data-link=live]");
    return {
      ...{ beckon, page, context, complaints, report, url, address },
      card: (name) =>
        page.locator(".card", { has: page.locator(".name").getByText(name, { exact: true }) }),
      shows: (selector, texts) =>
        eventually(async () => expect(await page.locator(selector).allInnerTexts()).toEqual(texts)),
      rowHas: (name, fields) =>
        eventually(async () =>
          expect((await beckon.rows()).find((row) => row.name === name)).toMatchObject(fields),
        ),
    };
  };
}

/** From here on, the page's timers run only when the test runs its clock. */
export async function stopClock(page) {
  await page.clock.install();
  // It can only be stopped at a time to come, and a long jump would time the page's ping out.
  await eventually(async () => page.clock.pauseAt((await page.evaluate("Date.now()")) + 1000));
}
