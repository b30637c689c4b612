// Draws docs/images/board.png: the real page in Chromium, over made-up agents.
// To look at other cases: bun scripts/board-screenshot.ts --out x.png --agents 20 --width 390 --dark
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { boardAsset } from "../src/board/assets.ts";
import { summarize } from "../src/stats/summary.ts";
import { timeline } from "../src/stats/timeline.ts";
import { findProgram } from "../src/system/run.ts";
import { NOW, scene } from "./board-scene.ts";

const { values } = parseArgs({
  options: {
    out: { type: "string", default: join(import.meta.dirname, "../docs/images/board.png") },
    agents: { type: "string", default: "8" },
    width: { type: "string", default: "1340" },
    dark: { type: "boolean" },
  },
});
const executablePath = findProgram("chromium");
if (!executablePath) throw new Error("Install chromium.");

const { snapshot, history } = scene(Number(values.agents));
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  routes: {
    "/v1/events": () =>
      new Response(
        new ReadableStream({
          start: (out) => out.enqueue(`data: ${JSON.stringify(snapshot)}\n\n`),
        }),
      ),
    "/v1/stats": async () => Response.json(await summarize(history, NOW - 7 * 86_400_000, NOW)),
    "/v1/timeline": async ({ url }) =>
      Response.json(await timeline(history, Number(new URL(url).searchParams.get("from")), NOW)),
  },
  fetch: async ({ url }) =>
    (await boardAsset(new URL(url).pathname.slice("/board/".length) || "index.html")) ??
    new Response(null, { status: 404 }),
});

const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({
    viewport: { width: Number(values.width), height: 600 },
    deviceScaleFactor: 1.5,
    colorScheme: values.dark ? "dark" : "light",
    locale: "en-GB",
    timezoneId: "UTC",
  });
  await page.clock.setFixedTime(NOW);
  await page.goto(`${server.url}board`);
  for (const part of history.length > 0 ? ["#today", "#week"] : ["#empty"])
    await page.waitForSelector(part);
  await page.screenshot({ path: values.out, fullPage: true });
} finally {
  await browser.close();
  await server.stop(true);
}
