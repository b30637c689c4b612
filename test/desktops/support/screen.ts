// Looks at the runner's screen and uses its pointer and keyboard, as a person would.
import { join } from "node:path";
import { expect, vi } from "vitest";
import { COLOURS } from "../../../scripts/icons/art.ts";

/** Tesseract reads small letters well only when they are enlarged. */
const ZOOM = 2.5;

/** Waits until `check` stops throwing. The limit is for a very slow machine. */
export const soon = (check) => vi.waitFor(check, { timeout: 60_000, interval: 200 });

export async function output(command, stdin = undefined) {
  const env = { ...process.env, OMP_THREAD_LIMIT: "1", MAGICK_THREAD_LIMIT: "1" };
  const child = Bun.spawn(command.map(String), { env, stdin, stderr: "pipe" });
  const [bytes, complaint] = await Promise.all([child.stdout.bytes(), child.stderr.text()]);
  if ((await child.exited) !== 0) throw new Error(`${command.join(" ")}: ${complaint}`);
  return Buffer.from(bytes);
}

export const run = async (...command) => (await output(command)).toString();
export const hand = (...words) => run("hand", ...words);

/** Menus and panels take a click only from a pointer that has moved over them. */
export async function click({ x, y }, button = 1) {
  await hand("mousemove", x - 2, y, "sleep", 0.2, "mousemove", x, y, "sleep", 0.3, "click", button);
}

export function pixelsOf({ x, y, width, height }) {
  return output(["shot", "ppm:-", `${width}x${height}+${x}+${y}`]);
}

export async function saveScreenshot(name) {
  const folder = process.env.BECKON_TEST_SHOTS;
  if (folder) await run("shot", join(folder, `${name}.png`));
}

/** The lines of text in an area, each with the middle of its first word. `ink` is light or dark. */
export async function linesIn(area, pixels = undefined) {
  // This keeps only thin strokes, black on white, whatever lies behind them.
  const strokes = ["-morphology", area.ink === "light" ? "TopHat" : "BottomHat", "Square:3"];
  const steps = ["-colorspace", "Gray", ...strokes, "-negate", "-resize", `${ZOOM * 100}%`];
  const shown = pixels ?? (await pixelsOf(area));
  const picture = await output(["magick", "-", ...steps, "pgm:-"], shown);
  const table = await output(["tesseract", "-", "-", "--psm", "11", "tsv"], picture);
  const rows = `${table}`.split("\n").map((row) => row.split("\t"));
  const words = rows.filter(([level]) => level === "5");
  return Object.values(Object.groupBy(words, (word) => word.slice(2, 5).join())).map((line) => {
    const [left, top, width, height] = line[0].slice(6, 10).map((number) => number / ZOOM);
    return {
      text: line.map((word) => word[11]).join(" "),
      x: Math.round(area.x + left + width / 2),
      y: Math.round(area.y + top + height / 2),
    };
  });
}

export const textIn = async (area) => (await linesIn(area)).map(({ text }) => text).join("\n");

async function lineWith(words, area, pixels = undefined) {
  const lines = await linesIn(area, pixels);
  expect(lines.map(({ text }) => text).join("\n")).toContain(words);
  return lines.find(({ text }) => text.includes(words));
}

/** Waits for a line with these words, and gives its place. */
export const seeText = (words, area) => soon(() => lineWith(words, area));

/** A menu that has just opened may still gain rows, so the line must not move while it is read. */
export async function clickText(words, area) {
  const place = await soon(async () => {
    const before = await pixelsOf(area);
    const line = await lineWith(words, area, before);
    const after = await pixelsOf(area);
    const rowBytes = 3 * area.width;
    const rowOf = (pixels) =>
      pixels.subarray((line.y - area.y - area.height) * rowBytes).subarray(0, rowBytes);
    expect(rowOf(after).equals(rowOf(before)), `"${words}" stands still`).toBe(true);
    return line;
  });
  await click(place);
}

/** The middle of each icon in a panel that has the colour of Beckon's count. */
export async function countIconsIn(panel) {
  const bytes = (await pixelsOf(panel)).subarray(-panel.width * panel.height * 3);
  const isCountColour = (x, y) =>
    [16, 8, 0].every((shift, channel) => {
      const wanted = (COLOURS.attention >> shift) & 0xff;
      return Math.abs(bytes[(y * panel.width + x) * 3 + channel] - wanted) < 24;
    });
  const icons = [];
  for (let x = 0; x < panel.width; x++) {
    const hasColour = Array.from({ length: panel.height }).some((_, y) => isCountColour(x, y));
    if (!hasColour) continue;
    if (icons.at(-1)?.right === x - 1) icons.at(-1).right = x;
    else icons.push({ left: x, right: x });
  }
  return icons
    .filter(({ left, right }) => right - left >= 8)
    .map(({ left, right }) => ({
      x: panel.x + Math.round((left + right) / 2),
      y: panel.y + panel.height / 2,
    }));
}

/** Waits until the panel has exactly one icon with a count, and gives its place. */
export function seeIcon(panel) {
  return soon(async () => {
    const icons = await countIconsIn(panel);
    expect(icons).toHaveLength(1);
    return icons[0];
  });
}

export const seeNoCount = (panel) =>
  soon(async () => expect(await countIconsIn(panel)).toEqual([]));
