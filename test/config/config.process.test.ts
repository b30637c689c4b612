import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { DEFAULT_CONFIG } from "../../src/config/schema.ts";
import { setSwitch } from "../../src/setup/switches.ts";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";

const TEXT = '{\n\t// Тише\n\t"snooze": "1h 30m",\n\t"sound": true,\n}\n';

function saved(content) {
  const path = join(tempFolder(), "config.json");
  fs.writeFileSync(path, content);
  return path;
}

it.each([
  ["comments and a trailing comma", TEXT],
  ["a byte order mark and CRLF", `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
  ["no final newline", TEXT.trimEnd()],
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
])(
  "reads settings with %s, and a switch leaves the rest of their bytes alone",
  async (_, content) => {
    const path = saved(content);
    expect((await loadConfig(path)).config).toEqual({
      ...DEFAULT_CONFIG,
      snooze: 5_400_000,
      sound: true,
    });
    await setSwitch(path, "sound", false);
    expect((await loadConfig(path)).config.sound).toBe(false);
    await setSwitch(path, "sound", true);
    expect(fs.readFileSync(path)).toEqual(Buffer.from(content));
  },
);

it("reads settings with a comment in Latin-1, and refuses to rewrite them", async () => {
  const path = saved(Buffer.from(TEXT.replace("Тише", "café"), "latin1"));
  expect((await loadConfig(path)).config.sound).toBe(true);
  await expect(setSwitch(path, "sound", false)).rejects.toThrow("neither UTF-8 nor UTF-16");
});

it.each(["", " \n", "// nothing yet", "{}"])(
  "reads %j as the defaults, and can add a switch to it",
  async (content) => {
    const path = saved(content);
    expect((await loadConfig(path)).config).toEqual(DEFAULT_CONFIG);
    await setSwitch(path, "badge", false);
    expect((await loadConfig(path)).config.badge).toBe(false);
  },
);

it.each([
  ['{\n"sound": true\n"badge": true}', "line 3: comma expected"],
  ['{"snooze": 20}', '"snooze": expected a length of time such as 45s'],
  ['{"snooze": "20"}', '"snooze": expected a length of time such as 45s'],
  ['{"sonud": true}', 'no setting is named "sonud"'],
  ['{"count": ["stuck"]}', '"count.0": expected one of blocked'],
  ['{"push": {"ntfy": {"url": "topic"}}}', '"push.ntfy.url": expected an http or https address'],
  ["[]", "expected an object"],
  ["null", "expected an object"],
])("names the mistake in %s, and refuses to edit the file", async (content, mistake) => {
  const path = saved(content);
  expect((await loadConfig(path)).mistake).toContain(mistake);
  await expect(setSwitch(path, "badge", false)).rejects.toThrow(mistake);
  expect(fs.readFileSync(path, "utf8")).toBe(content);
});

it("applies a change at once, and keeps the last good settings over a mistake", async () => {
  const beckon = await new Beckon().start();
  await beckon.post("/hooks/custom", { session: "s", state: "done" });
  beckon.configure({ count: ["done"] });
  await eventually(async () => expect((await beckon.snapshot()).attention).toBe(1));
  beckon.configure('{"count": [');
  await eventually(() =>
    expect(fs.readFileSync(join(beckon.env.BECKON_HOME, "beckon.log"), "utf8")).toContain(
      "last good settings stay",
    ),
  );
  expect((await beckon.snapshot()).attention).toBe(1);
  beckon.configure({});
  await eventually(async () => expect((await beckon.snapshot()).attention).toBe(0));
});
