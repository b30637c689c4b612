import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it } from "vitest";
import { entriesIn, parseVersion, planInstall, planUninstall } from "../../src/setup/plan.ts";
import { decodeText } from "../../src/system/encoding.ts";
import { setupOf, TARGET, WITH_COMMANDS } from "./support.ts";

const claude = setupOf("claude");
const install = (agent, text, target = {}) =>
  planInstall(setupOf(agent), text === null ? null : Buffer.from(text), {
    ...TARGET,
    ...target,
  }).toString();
const uninstall = (agent, text) =>
  planUninstall(setupOf(agent), Buffer.from(text), "linux").toString();
const command = (agent, event) =>
  `/bin/sh /home/dev/.beckon/hook ${agent} ${event} >/dev/null 2>&1 || true`;
const own = { hooks: [{ type: "command", command: "say done" }] };
const pretty = JSON.stringify({ model: "Łódź 東京 🙂", hooks: { Stop: [own] } }, null, 2);

describe("settings as people save them", () => {
  const files = {
    "two spaces": Buffer.from(`${pretty}\n`),
    "no final newline": Buffer.from(pretty),
    "one line": Buffer.from(JSON.stringify(JSON.parse(pretty))),
    tabs: Buffer.from(pretty.replaceAll("  ", "\t")),
    CRLF: Buffer.from(`${pretty}\n`.replaceAll("\n", "\r\n")),
    "a BOM": Buffer.from(`\ufeff${pretty}`),
    "UTF-16": Buffer.from(`\ufeff${pretty}`, "utf16le"),
    "big-endian UTF-16": Buffer.from(`\ufeff${pretty}`, "utf16le").swap16(),
    comments: Buffer.from(
      `// mine\n${pretty.replace(/\n {2}\}\n\}$/, " // last\n  } /* hooks */\n  // end\n}")}`,
    ),
    "trailing commas": Buffer.from(pretty.replace(/([\]}"])\n/g, "$1,\n")),
  };

  it.each(Object.entries(files))(
    "adds only Beckon's entries to a file with %s, and takes them out again",
    (_, bytes) => {
      const installed = planInstall(claude, bytes, TARGET);
      const { model, hooks } = parseJsonc(decodeText(installed));
      expect(model).toBe("Łódź 東京 🙂");
      expect(hooks.Stop).toEqual([
        own,
        { hooks: [{ type: "command", command: command("claude", "Stop"), timeout: 5 }] },
      ]);
      expect(installed.subarray(0, 8)).toEqual(bytes.subarray(0, 8));
      expect(planUninstall(claude, installed, "linux")).toEqual(bytes);
    },
  );

  it("writes in the file's own indentation and line ending, and leaves a comment on its line", () => {
    const text = install("gemini", '{\r\n\t"theme": "dark" // mine\r\n}\r\n');
    expect(text).toMatch(
      /^\{\r\n\t"theme": "dark", \/\/ mine\r\n\t"hooks": \{\r\n\t\t"SessionStart"/,
    );
    expect(text).not.toMatch(/[^\r]\n/);
  });

  it.each(["", " \n", "// nothing yet"])("takes %j as empty settings", (text) => {
    expect(Object.keys(parseJsonc(install("gemini", text)).hooks)).toHaveLength(5);
  });

  it.each([
    ['{\n  "model": "op', /not valid JSON \(.* on line 2\)/],
    ["[]", /expected an object at its root, found an array/],
    ['{"hooks": []}', /expected an object at "hooks", found an array/],
    ['{"hooks": {"Stop": null}}', /expected an array at "hooks.Stop", found null/],
    ["/* never closed", /not valid JSON/],
    [Buffer.from('{"name": "Ren\xe9"}', "latin1"), /neither UTF-8 nor UTF-16/],
    [`{"a":${"[".repeat(200_000)}`, /nested too deeply/],
    [`{"a":"${"x".repeat(5 << 20)}"}`, /larger than 4 MB/],
  ])("refuses broken settings with the cause (%#)", (text, cause) => {
    expect(() => install("claude", text)).toThrow(cause);
  });
});

describe("Claude's events", () => {
  const events = (version, text = null) =>
    Object.keys(JSON.parse(install("claude", text, { version, hooksOnly: true })).hooks);

  it("writes Interrupt and PostToolBatch only from 2.1.358", () => {
    expect(events("2.1.358").filter((event) => !events("2.1.357").includes(event))).toEqual([
      "PostToolBatch",
      "Interrupt",
    ]);
    expect(events("10.0.0")).toHaveLength(19);
  });

  it("writes only long-standing events for an unknown version", () => {
    expect(events(null)).toEqual([
      ...events("2.0.42").slice(0, 4),
      "PermissionRequest",
      ...events("2.0.42").slice(4),
    ]);
    expect(events(null)).not.toContain("StopFailure");
  });

  it("drops events after a downgrade, and none when the version cannot be read", () => {
    expect(events("2.1.100", install("claude", null))).not.toContain("Interrupt");
    expect(events(null, install("claude", null))).toContain("Interrupt");
  });

  it("reads the version from what a program prints", () => {
    expect(
      ["2.1.358 (Claude Code)\n", "codex-cli 0.177.3", "no such flag"].map(parseVersion),
    ).toEqual(["2.1.358", "0.177.3", null]);
  });
});

describe("the hooks of every tool call", () => {
  const perCall = (agent, text, target) =>
    Object.keys(JSON.parse(install(agent, text, target)).hooks).filter((name) => /Tool/.test(name));

  it.each([
    ["claude", "2.1.193", "2.1.100"],
    ["codex", "0.177.3", "0.142.3"],
  ])("are left out for %s %s, unless hooks are all there is", (agent, version, older) => {
    expect(perCall(agent, null, { version })).toEqual([]);
    for (const target of [{ version: older }, { version: null }, { version, hooksOnly: true }])
      expect(perCall(agent, null, target)).toContain("PreToolUse");
  });

  it.each([
    ["claude", "2.1.193", "2.1.100"],
    ["gemini", "0.72.0", "0.60.0"],
  ])("are not missed for %s when its version cannot be read", (agent, version, older) => {
    const lean = install(agent, null, { version });
    expect(install(agent, lean, { version: null, repairOnly: true })).toBe(lean);
    expect(perCall(agent, lean, { version: older, repairOnly: true })).not.toEqual([]);
  });

  it("go at the next install, but are no fault, and stay where trust goes by position", () => {
    const full = (agent) => install(agent, null, { hooksOnly: true });
    expect(perCall("claude", full("claude"))).toEqual([]);
    expect(install("claude", full("claude"), { repairOnly: true })).toBe(full("claude"));
    expect(install("codex", full("codex"))).toBe(full("codex"));
  });
});

describe("each agent's file", () => {
  it.each(WITH_COMMANDS)(
    "gets every event of $agent once, however often it is installed",
    (setup) => {
      const target = { ...TARGET, hooksOnly: true };
      const once = planInstall(setup, null, target);
      expect(entriesIn(setup, once, "linux").map(({ event }) => event)).toEqual(setup.hooks.events);
      expect(planInstall(setup, once, target)).toEqual(once);
    },
  );

  it("keeps the place of every Codex hook when Beckon's folder moves, since trust goes by position", () => {
    const settings = JSON.parse(install("codex", JSON.stringify({ hooks: { Stop: [own] } })));
    settings.hooks.Stop.push(own);
    const { hooks } = JSON.parse(install("codex", JSON.stringify(settings), { hook: "/new/hook" }));
    expect(hooks.Stop.map((group) => group.hooks[0].command)).toEqual([
      "say done",
      expect.stringContaining("/new/hook"),
      "say done",
    ]);
    expect([hooks.Interrupt[0].hooks[0].timeout, hooks.SessionEnd[0].hooks[0].timeout]).toEqual([
      3, 3,
    ]);
  });

  it("gives Copilot, Cursor, Gemini and Antigravity their own shapes and units", () => {
    const [copilot, cursor, gemini, antigravity] = [
      "copilot",
      "cursor",
      "gemini",
      "antigravity",
    ].map((agent) => JSON.parse(install(agent, null)));
    expect(copilot).toMatchObject({
      version: 1,
      hooks: { agentStop: [{ bash: command("copilot", "agentStop"), timeoutSec: 5 }] },
    });
    expect(cursor).toMatchObject({
      version: 1,
      hooks: { stop: [{ command: command("cursor", "stop"), timeout: 5 }] },
    });
    expect(gemini.hooks.AfterAgent[0].hooks[0].timeout).toBe(5000);
    expect(antigravity.beckon.Stop).toEqual([
      { type: "command", command: `echo '{}'; ${command("antigravity", "Stop")}`, timeout: 5 },
    ]);
    expect(antigravity.beckon.PostToolUse[0]).toMatchObject({
      matcher: "*",
      hooks: [{ type: "command" }],
    });
  });

  it("never registers an event that decides", () => {
    expect(install("antigravity", null)).not.toContain("PreToolUse");
    expect(install("copilot", null)).not.toContain("permissionRequest");
  });

  it("adds tables to Kimi's TOML, and removes them from between the user's", () => {
    const mine = '# mine\n[[hooks]]\nevent = "Stop"\ncommand = "say done"';
    const later = "\n[loop]\nsteps = 3 # later\n";
    const installed = install("kimi", mine);
    expect(parseToml(installed).hooks[1]).toEqual({
      event: "SessionStart",
      command: command("kimi", "SessionStart"),
      timeout: 5,
    });
    expect(uninstall("kimi", installed)).toBe(mine);
    expect(uninstall("kimi", installed + later)).toBe(`${mine}\n${later}`);
  });

  it("refuses TOML that is broken or whose hooks are no list", () => {
    expect(() => install("kimi", "a = 1\nb = ")).toThrow(/not valid TOML \(line 2\)/);
    expect(() => install("kimi", "[hooks]\n")).toThrow(/"hooks" is not a list/);
  });
});

describe("removing hooks from a file that the user has changed since", () => {
  it("keeps a handler that was put into Beckon's group, and another tool's hook script", () => {
    const settings = JSON.parse(install("claude", null));
    const other = { type: "command", command: "/opt/other/hook claude Stop" };
    settings.hooks.Stop[0].hooks.push(other);
    expect(JSON.parse(uninstall("claude", JSON.stringify(settings, null, 4)))).toEqual({
      hooks: { Stop: [{ hooks: [other] }] },
    });
  });

  it("keeps a comment that was written among Beckon's entries", () => {
    const text = uninstall(
      "gemini",
      install("gemini", null).replace('"AfterAgent"', '// remember\n"AfterAgent"'),
    );
    expect(text).toContain("// remember");
    expect(JSON.parse(text.replace("// remember", ""))).toEqual({ hooks: {} });
  });
});
