// Beckon's entries after a person or an agent has rewritten the file.

import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it, vi } from "vitest";
import { beckonPaths } from "../../src/platform/paths.ts";
import { changeLines } from "../../src/setup/change-text.ts";
import { hookCommand, isHookCommand } from "../../src/setup/hook-command.ts";
import { writeHook } from "../../src/setup/hook-script.ts";
import { entriesIn, planInstall, planUninstall } from "../../src/setup/plan.ts";
import { PLATFORM_SETUPS } from "../../src/setup/platforms/current.ts";
import { hasHooks } from "../../src/setup/profiles.ts";
import { Beckon, tempFolder } from "../support/beckon.ts";
import { setupOf, TARGET, WITH_COMMANDS } from "./support.ts";

const install = (agent, text, target = {}) =>
  planInstall(setupOf(agent), Buffer.from(text), { ...TARGET, ...target }).toString();
const uninstall = (agent, text, family) =>
  planUninstall(setupOf(agent), Buffer.from(text), "linux", family).toString();
const eventsIn = (agent, text, family) =>
  entriesIn(setupOf(agent), Buffer.from(text), "linux", family)
    .map(({ event }) => event)
    .sort();
const SILENT = " >/dev/null 2>&1 || true";

function expectFoundOnceAndRemovedAlone(agent, text, parse, rest) {
  const { hooks } = setupOf(agent);
  const beckon = new Beckon();
  beckon.write(hooks.file, text);
  expect(hasHooks(setupOf(agent), beckon.home)).toBe(true);
  expect(eventsIn(agent, install(agent, text))).toEqual(eventsIn(agent, install(agent, "")));
  expect(parse(uninstall(agent, text))).toEqual(rest);
  expect(parse(uninstall(agent, install(agent, text)))).toEqual(rest);
}

describe("a hook's command", () => {
  it.each([
    `sh "$HOME/.local/state/beckon/hook" claude Stop`,
    "~/.local/state/beckon/hook claude Stop > /dev/null 2>&1; exit 0",
    "  /usr/bin/env bash  '/Users/a/Library/Application Support/Beckon/hook'  claude  Stop &",
    "/bin/sh /Users/a/Library/Application\\ Support/Beckon/hook claude",
    `/bin/sh /any/beckon/hook "claude" "Stop"${SILENT} # Beckon`,
    '"$BECKON_HOME/hook" claude Stop',
    "~/state/hook claude Stop",
    'try {& "C:\\Users\\a\\Beckon\\hook.cmd" claude Stop|Out-Null} catch {}; exit 0',
  ])("is Beckon's as %s", (command) => {
    vi.stubEnv("BECKON_HOME", `${process.env.HOME}/state`);
    expect(isHookCommand(command, "claude")).toBe(true);
    vi.unstubAllEnvs();
  });

  it.each([
    "/opt/other/hook claude Stop",
    `/opt/othertool/hook claude Stop${SILENT}`,
    `/bin/sh /opt/othertool/hook claude Stop${SILENT}`,
    "C:/Other/hook.cmd claude Stop ; exit 0",
    "try { & 'C:/Other/hook.cmd' claude Stop | Out-Null } catch {}; exit 0",
    `/bin/sh /a/beckon/hook codex Stop${SILENT}`,
    `/bin/sh /a/beckon/hook claude Stop${SILENT}; say done`,
    `say done; /bin/sh /a/beckon/hook claude Stop${SILENT}`,
    "/a/beckon/hooks claude Stop",
  ])("is the user's as %s", (command) => {
    expect(isHookCommand(command, "claude")).toBe(false);
  });

  it.each(["linux", "windows"])("goes by the script's text where there is one (%s)", (platform) => {
    const { hookFile } = PLATFORM_SETUPS[platform];
    const earlier = beckonPaths({ BECKON_HOME: join(tempFolder(), "Ann O'Neil") });
    writeHook(earlier, PLATFORM_SETUPS[platform]);
    const other = new Beckon();
    for (const name of ["hook", "hook.js"]) other.write(`beckon/${name}`, "# another tool");
    for (const { agent, hooks } of WITH_COMMANDS) {
      const isOurs = (folder) =>
        isHookCommand(
          hookCommand(agent, "Stop", hooks, { hook: join(folder, hookFile), platform }),
          agent,
        );
      expect([isOurs(earlier.home), isOurs(join(other.home, "beckon"))], agent).toEqual([
        true,
        false,
      ]);
    }
  });

  it("leaves another tool's hook of the same form through install and uninstall", () => {
    const command = `/opt/othertool/hook claude Stop${SILENT}`;
    const text = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
    expect(install("claude", text)).toContain(command);
    expect(uninstall("claude", install("claude", text))).toBe(text);
  });
});

describe("JSON", () => {
  const mine = { model: "opus", hooks: { Stop: [{ hooks: [{ command: "say done" }] }] } };
  const installed = install("claude", JSON.stringify(mine));
  const sorted = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;

  it.each(
    Object.entries({
      "sorted keys": JSON.stringify(JSON.parse(installed), sorted, "\t"),
      "escaped slashes": installed.replaceAll("/", "\\/"),
      "escapes of every sign": installed.replace(
        /[>&/]| (?=claude)/g,
        (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`,
      ),
      "a matcher": installed.replaceAll('{ "hooks": [{', '{ "matcher": "", "hooks": [{'),
      "comments inside": installed.replaceAll('"timeout"', '/* short */ "timeout"'),
      "a shorter command": installed.replaceAll(SILENT, "").replaceAll("/bin/sh /home/dev", "~"),
    }),
  )("with %s", (_, text) => expectFoundOnceAndRemovedAlone("claude", text, JSON.parse, mine));

  it("loses the events of an earlier release, and nothing of the user's beside them", () => {
    const setup = setupOf("claude");
    const earlier = { ...setup, hooks: { ...setup.hooks, events: ["Stop", "LongGone"] } };
    const own = JSON.stringify({ hooks: { LongGone: mine.hooks.Stop } });
    for (const version of [TARGET.version, null]) {
      const text = install("claude", planInstall(earlier, Buffer.from(own), TARGET), { version });
      expect(JSON.parse(text).hooks.LongGone).toEqual(mine.hooks.Stop);
      expect(eventsIn("claude", text)).toEqual(
        eventsIn("claude", install("claude", "", { version })),
      );
    }
  });
});

describe("TOML", () => {
  const mine = 'model = "k2"\n\n[[hooks]]\nevent = "Stop"\ncommand = "say done"\n';
  const installed = install("kimi", mine);
  const inline = (table) =>
    `{${Object.entries(table).map(([key, value]) => `${key}=${JSON.stringify(value)}`)}}`;

  it.each(
    Object.entries({
      "comments and blank lines": installed.replaceAll("\ntimeout", "\n\n# short\n\ntimeout"),
      "comments at the ends": installed.replace(/(\]\]|true"|5)$/gm, "$1 # note"),
      "quoted names": installed.replace(/hooks|event|command|timeout/g, '"$&"'),
      "indentation and CRLF": installed.replace(/^(?=\w)/gm, "\t").replaceAll("\n", "\r\n"),
      "long strings": installed.replace(/"(\/bin.*)"/g, "'''\n$1'''"),
      "a matcher": installed.replaceAll("timeout = 5", 'timeout = 5\nmatcher = ""'),
      "an inline list": `model = "k2"\nhooks = [${parseToml(installed).hooks.map(inline)}]`,
    }),
  )("with %s", (_, text) =>
    expectFoundOnceAndRemovedAlone("kimi", text, parseToml, parseToml(mine)),
  );

  it.each([
    "hooks = []\n",
    'hooks = [ # mine\r\n  { event = "Stop", command = "x" }, # last\r\n]\r\n[loop]\r\nsteps = 3',
    'hooks = [{ event = "Stop", command = "x" }]',
  ])("takes hooks into %j, and gives its bytes back", (text) => {
    const { hooks } = parseToml(install("kimi", text));
    expect(hooks.length - parseToml(text).hooks.length).toBe(
      parseToml(install("kimi", "")).hooks.length,
    );
    expect(uninstall("kimi", install("kimi", text))).toBe(text);
  });

  it.each(['theme = "dark"\n', "# a thought\n", "a.b = [\n  1,\n]\n\n[loop]\nsteps = 3\n"])(
    "keeps %j, appended below Beckon's last table",
    (line) => {
      const start = 'model = "k2"\n';
      expect(uninstall("kimi", install("kimi", start) + line)).toBe(start + line);
    },
  );

  it("refuses to leave an appended line where it would repeat a key", () => {
    const text = `${install("kimi", 'model = "k2"\n')}model = "k3"\n`;
    expect(() => uninstall("kimi", text)).toThrow("repeats a key");
  });
});

it.each(["claude", "kimi"])("keeps a remote Beckon's hooks apart from its own in %s", (agent) => {
  const remote = { hook: "/home/dev/.beckon-remote/hook" };
  const both = install(agent, install(agent, "", remote));
  expect(eventsIn(agent, both, "remote")).toEqual(eventsIn(agent, both, "local"));
  expect(install(agent, both, remote)).toBe(both);
  expect(uninstall(agent, both)).toBe(install(agent, "", remote));
  expect(uninstall(agent, both, "remote")).not.toContain("beckon-remote");
  expect(eventsIn(agent, uninstall(agent, both, "remote"))).toEqual(eventsIn(agent, both));
});

describe("the change that is shown", () => {
  const settings = {
    hooks: { Stop: [{ hooks: [{ command: "curl -u SECRET" }] }] },
    statusLine: { type: "command", command: "KEY=SECRET line" },
    pin: 424242,
    api_key: "SECRET",
  };

  it.each([
    ["claude", JSON.stringify(settings)],
    ["claude", JSON.stringify(settings, null, 2)],
    ["claude", '{\n  "api_key": "SECRET" // was SECRET\n}'],
    ["kimi", 'api_key = "SECRET"'],
    ["kimi", "hooks = [{ event = 'Stop', command = 'SECRET' }] # SECRET\npin = 424242"],
  ])("has Beckon's entries and no word of the user's (%s, %#)", (agent, text) => {
    const installed = install(agent, text, { statusLine: true });
    for (const pair of [
      [text, installed],
      [installed, text],
    ]) {
      const [before, after] = pair.map((each) => Buffer.from(each));
      const shown = changeLines({ setup: setupOf(agent), before, after }).join("\n");
      expect(shown).toContain(`${TARGET.hook} ${agent} SessionEnd${SILENT}`);
      expect(shown).not.toMatch(/SECRET|424242|api_key/);
    }
  });
});
