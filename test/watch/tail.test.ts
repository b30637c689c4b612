import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, it, onTestFinished } from "vitest";
import { watchFiles } from "../../src/watch/files.ts";
import { MAX_LINE_BYTES } from "../../src/watch/lines.ts";
import { Tail } from "../../src/watch/tail.ts";
import { eventually, tempFolder } from "../support/beckon.ts";

let path;
let got;
let tail;
beforeEach(() => {
  path = join(tempFolder(), "log.jsonl");
  got = [];
  tail = new Tail(path, {
    line: (value) => got.push(value?.n),
    replaced: () => got.push("replaced"),
  });
});

const lines = (...all) => all.map((n) => `${JSON.stringify({ n })}\n`).join("");
function append(content) {
  fs.appendFileSync(path, content);
  tail.read();
}

it("waits for the rest of a line, even in the middle of a letter", () => {
  const bytes = Buffer.from(lines("先", "後"));
  for (const byte of bytes) append(Buffer.from([byte]));
  expect(got).toEqual(["先", "後"]);
});

it.each([
  ["a byte order mark", (text) => `\ufeff${text}`],
  ["CRLF and empty lines", (text) => text.replaceAll("\n", "\r\n\r\n")],
  ["no final newline", (text) => text.trimEnd()],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  [
    "big-endian UTF-16 with no final newline",
    (text) => Buffer.from(`\ufeff${text.trimEnd()}`, "utf16le").swap16(),
  ],
])("reads a file with %s like a clean one", (_, saved) => {
  // U+0A0A and U+4E0A hold the byte of a newline.
  append(saved(lines("ਊ", "上", "é")));
  expect(got).toEqual(["ਊ", "上", "é"]);
});

it("looks back over a bounded part of a huge file, past long lines", () => {
  fs.writeFileSync(path, "");
  fs.truncateSync(path, 2 ** 31 + 2 ** 28);
  append(`\n${lines(1, 2)}${JSON.stringify({ n: 3, pad: "x".repeat(600_000) })}\n`);
  append(lines(4));
  expect(got).toEqual([1, 2, 3, 4]);
});

it("reads a burst in slices, in order, and lets other work run between them", async () => {
  append(lines(0));
  const burst = Array.from({ length: 20_000 }, (_, n) => n + 1);
  append(burst.map((n) => `${JSON.stringify({ n, pad: "x".repeat(200) })}\n`).join(""));
  expect(got.length).toBeLessThan(1000);
  await eventually(() => expect(got.length).toBe(burst.length + 1));
  expect(got).toEqual([0, ...burst]);
});

it("skips a line past the limit and one that is no JSON, and goes on", () => {
  append(lines(1));
  append(`${JSON.stringify({ n: 2, pad: "x".repeat(MAX_LINE_BYTES) })}\n{oops\n${lines(3)}`);
  expect(got).toEqual([1, undefined, 3]);
});

it.each([
  ["cut short", () => fs.writeFileSync(path, lines(9))],
  [
    "rewritten to a greater length",
    () => fs.writeFileSync(path, `${lines(9)}${" ".repeat(100)}\n`),
  ],
  [
    "replaced",
    () => fs.writeFileSync(`${path}.new`, lines(9)) ?? fs.renameSync(`${path}.new`, path),
  ],
])("starts again when the file is %s", (_, change) => {
  append(lines(1, 2));
  change();
  tail.read();
  expect(got).toEqual([1, 2, "replaced", 9]);
});

it.skipIf(process.platform === "win32")("follows no link and waits for no pipe", () => {
  fs.writeFileSync(`${path}.other`, lines(1));
  fs.symlinkSync(`${path}.other`, path);
  tail.read();
  fs.rmSync(path);
  Bun.spawnSync(["mkfifo", path]);
  tail.read();
  expect(got).toEqual([]);
});

it("hears of a file in a folder that does not exist yet, and of its appends and replacements with no poll", async () => {
  path = join(path, "..", "later", "on", "log.jsonl");
  tail = new Tail(path, { line: (value) => got.push(value.n), replaced() {} });
  const files = watchFiles();
  onTestFinished(files.watch(path, () => tail.read()).close);
  fs.mkdirSync(join(path, ".."), { recursive: true });
  fs.writeFileSync(path, lines(1));
  files.poll(false);
  await eventually(() => expect(got).toEqual([1]));
  for (const n of [2, 3]) fs.appendFileSync(path, lines(n));
  await eventually(() => expect(got).toEqual([1, 2, 3]));
  fs.writeFileSync(`${path}.new`, lines(4));
  fs.renameSync(`${path}.new`, path);
  await eventually(() => expect(got.at(-1)).toBe(4));
  await Bun.sleep(200);
  fs.appendFileSync(path, lines(5));
  await eventually(() => expect(got.at(-1)).toBe(5));
});

it("still finds a file that has been missing for long, within four polls", async () => {
  path = join(path, "..", "late.jsonl");
  tail = new Tail(path, { line: (value) => got.push(value.n), replaced() {} });
  const files = watchFiles();
  onTestFinished(files.watch(path, () => tail.read()).close);
  const poll = (times) => {
    for (let count = 0; count < times; count++) files.poll(false);
  };
  poll(1000);
  fs.writeFileSync(path, lines(1));
  poll(4);
  await eventually(() => expect(got).toEqual([1]));
});
