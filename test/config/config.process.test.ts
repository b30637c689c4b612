import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Settings } from "../../src/app/settings.ts";
import { loadConfig } from "../../src/config/load.ts";
import { DEFAULT_CONFIG } from "../../src/config/schema.ts";
import { beckonPaths } from "../../src/platform/paths.ts";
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

describe("a restart over a mistake", () => {
  const rules = [{ folder: "/secret", hide: true }];
  const push = { ntfy: { url: "http://127.0.0.1:9/topic", token: "tk_planted" } };
  const good = JSON.stringify({ rules, readScreen: false, push });

  /** The settings of a Beckon that starts with this text in config.json. */
  async function started(home, text) {
    const paths = beckonPaths({ BECKON_HOME: home });
    if (text === null) fs.rmSync(paths.config);
    else fs.writeFileSync(paths.config, text);
    const settings = new Settings(paths, () => {});
    await settings.start({ watch() {} });
    return settings;
  }

  it.each([
    ["a missing bracket", good.slice(0, -1)],
    ["a misspelt name", good.replace("rules", "ruels").replace("readScreen", "readScren")],
    ["a wrong value", good.replace("false", '"no"').replace("true", '"yes"')],
  ])("keeps the last good settings over %s, and no copy of a key", async (_, broken) => {
    const home = tempFolder();
    const { config } = await started(home, good);
    for (const _restart of [1, 2]) {
      const settings = await started(home, broken);
      expect(settings.config).toEqual(config);
      expect(settings.mistake).toContain("config.json");
    }
    for (const name of fs.readdirSync(home).filter((name) => name !== "config.json"))
      expect(fs.readFileSync(join(home, name), "utf8")).not.toContain("tk_planted");
  });

  it("takes what can be read where no good settings are known", async () => {
    const text = good.replace("{", '{"sonud": true, "snooze": 20 ');
    const { config } = await started(tempFolder(), text);
    expect(config).toMatchObject({ rules, readScreen: false, push, snooze: DEFAULT_CONFIG.snooze });
  });

  it("does not bring back the settings of a file that was deleted", async () => {
    const home = tempFolder();
    await started(home, good);
    await started(home, null);
    expect((await started(home, "{")).config).toEqual(DEFAULT_CONFIG);
  });

  it("does not take an editor's empty moment for good settings", async () => {
    const settings = await started(tempFolder(), good);
    const { config } = settings;
    await settings.edit(async (path) => {
      fs.writeFileSync(path, "");
      setImmediate(() => fs.writeFileSync(path, good.slice(0, -1)));
    });
    expect(settings.config).toEqual(config);
  });
});
