import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { eventually } from "../support/beckon.ts";
import { BROWSER_PROGRAMS, withBrowser } from "../support/browser.ts";
import { describeWith } from "../support/needs.ts";

const KEY = "sessionStorage.getItem('beckon-key')";

describeWith(BROWSER_PROGRAMS, "who may see the board", () => {
  const openBoard = withBrowser();

  it("is whoever opens the address first; it leaves no code in the address bar and no cookie", async () => {
    const { page, context, url } = await openBoard({ shop: "blocked" });
    expect([page.url(), await context.cookies()]).toEqual([url.split("#")[0], []]);
    const second = await context.newPage();
    await second.goto(url);
    await second.waitForSelector("#locked");
    expect(await second.textContent("body")).not.toContain("shop");
  });

  it("has a key that posts no hook and makes no further code", async () => {
    const { page, beckon } = await openBoard();
    const headers = { authorization: `Bearer ${await page.evaluate(KEY)}` };
    expect((await beckon.request("/v1/sessions", { headers })).status).toBe(200);
    for (const path of ["/hooks/custom", "/v1/board", "/v1/remotes/reload"]) {
      expect([401, 403]).toContain(
        (await beckon.post(path, { session: "x", state: "blocked" }, headers)).status,
      );
    }
  });

  it("is not a page on another local port, which the board cannot load from either", async () => {
    const { page, beckon, context, address } = await openBoard();
    const paths = [];
    const other = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: ({ url }) => paths.push(url) && new Response("other"),
    });
    onTestFinished(() => void other.stop(true));
    expect(
      await page.evaluate(
        `fetch("${other.url}", { mode: "no-cors" }).then(() => "sent", () => "refused")`,
      ),
    ).toBe("refused");
    expect(paths).toEqual([]);

    const foreign = await context.newPage();
    await foreign.goto(other.url.href);
    const fresh = await address();
    const body = JSON.stringify({ code: fresh.split("code=")[1] });
    await foreign.evaluate(
      `fetch("${beckon.endpoint.url}/board/key", { method: "POST", mode: "no-cors", body: '${body}' }).catch(() => {})`,
    );
    await foreign.goto(fresh);
    await foreign.waitForSelector("body[data-link=live]");
  });

  it("shows no count while the watcher is gone, and carries on when it is back", async () => {
    const { page, beckon, shows, card, rowHas } = await openBoard({ shop: "blocked" });
    const headers = { authorization: `Bearer ${await page.evaluate(KEY)}` };
    await beckon.stop("SIGKILL");
    await shows("h1", ["Beckon is not answering"]);
    expect(await page.title()).toBe("⚠ Beckon is not answering");
    await beckon.start();
    await shows("h1", ["1 agent needs attention"]);
    await card("shop").getByRole("button", { name: "Mute" }).click();
    await rowHas("shop", { muted: true });
    // Whoever held the port meanwhile may have seen the old key.
    expect((await beckon.request("/v1/sessions", { headers })).status).toBe(401);
  });

  it("stores nothing that opens the next start, and still comes back after a reload", async () => {
    const { page, beckon, shows } = await openBoard({ shop: "blocked" });
    await page.reload();
    await shows("h1", ["1 agent needs attention"]);
    // A page from whoever holds the port later can read all of this.
    expect(await page.evaluate("Object.keys({ ...sessionStorage, ...localStorage })")).toEqual([
      "beckon-key",
    ]);
    await beckon.stop("SIGKILL");
    await shows("h1", ["Beckon is not answering"]);
    await beckon.start();
    await shows("h1", ["1 agent needs attention"]);
  });

  it.each([
    ["its arguments", {}],
    ["a private file", { WSL_DISTRO_NAME: "Debian" }],
  ])("is the user's browser, whose opener gets the address in %s", async (_, env) => {
    const { context, beckon } = await openBoard();
    const BROWSER = beckon.write("browser", '#!/bin/sh\nprintf %s "$1" > opened\n');
    fs.chmodSync(BROWSER, 0o700);
    await beckon.spawn(["open"], { env: { ...beckon.env, ...env, BROWSER } }).exited;
    const opened = () => fs.readFileSync(join(beckon.home, "opened"), "utf8");
    await eventually(() => expect(opened()).not.toBe(""));
    const page = await context.newPage();
    await page.goto(opened().replace("wsl.localhost/Debian", ""));
    await page.waitForSelector("body[data-link=live]");
  });

  it("locks when the token has changed, and opens with a new address", async () => {
    const { page, beckon, shows, address } = await openBoard({ shop: "blocked" });
    await beckon.stop();
    beckon.write(".beckon/endpoint.json", {
      ...beckon.endpoint,
      token: "another-token-of-some-length",
    });
    await beckon.start();
    await shows("h1", ["This board is locked"]);
    await page.goto(await address());
    await page.waitForSelector("body[data-link=live]");
  });

  it("tells how to get in at the address that `start` prints", async () => {
    const { context, beckon } = await openBoard();
    const page = await context.newPage();
    await page.goto(beckon.endpoint.url);
    expect(await page.locator("#locked:visible").innerText()).toContain("beckon open");
  });

  it("says so while the watcher is suspended, also of a click, and then recovers", async () => {
    const { beckon, shows, card } = await openBoard({ shop: "blocked" });
    beckon.process.kill("SIGSTOP");
    await card("shop").getByRole("button", { name: "Pin" }).dispatchEvent("click");
    await shows("h1", ["Beckon is not answering"]);
    await shows("#toast", ["Beckon is not answering."]);
    beckon.process.kill("SIGCONT");
    await shows("h1", ["1 agent needs attention"]);
  });

  it("keeps the count in the titles of more hidden tabs than a browser has connections", async () => {
    const { page, context, address, report, shows } = await openBoard({ shop: "blocked" });
    // Headless Chromium shows every tab.
    const hide = (tab, hidden) =>
      tab.evaluate(`Object.defineProperty(document, "hidden", { value: ${hidden}, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"))`);
    await hide(page, true);
    while (context.pages().length < 7) {
      const tab = await context.newPage();
      await tab.goto(await address());
      await tab.waitForSelector("body[data-link=live]");
      await hide(tab, true);
    }
    await report("api", "blocked");
    await eventually(async () => {
      const titles = await Promise.all(context.pages().map((tab) => tab.title()));
      expect(new Set(titles)).toEqual(new Set(["(2) Beckon"]));
    });
    await hide(page, false);
    await shows("h1", ["2 agents need attention"]);
  });
});
