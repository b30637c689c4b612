import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { withoutSecrets } from "../../src/cli/doctor-secrets.ts";
import { newcomer } from "../setup/support.ts";
import { Beckon } from "../support/beckon.ts";

async function installed(agent, files = {}) {
  const beckon = new Beckon({ PATH: "/usr/bin:/bin" });
  for (const [path, content] of Object.entries(files)) beckon.write(path, content);
  expect((await beckon.run("install", agent, "--yes", "--no-login")).code).toBe(0);
  return beckon;
}
const reportOf = async (beckon) => JSON.parse((await beckon.run("doctor", "--json")).stdout);
const checkOf = async (beckon, name) =>
  (await reportOf(beckon)).agents.find(({ agent }) => agent === name);

describe.skipIf(process.platform === "win32")("doctor", () => {
  it("ticks an agent only once the agent itself has called, and nothing that is absent", async () => {
    const beckon = await installed("gemini");
    await beckon.start();
    const { stdout } = await beckon.run("doctor");
    for (const part of ["Gemini CLI", "settings", "login item", "focus"])
      expect(stdout).toContain(`– ${part}:`);
    expect(await checkOf(beckon, "gemini")).toMatchObject({ roundTrip: true, works: false });

    await beckon.post("/hooks/gemini/SessionStart", { session_id: "s" });
    expect((await beckon.run("doctor")).stdout).toContain("✓ Gemini CLI:");
  });

  it.each([
    ["0.72.0", false],
    ["0.100.0", true],
  ])("says of Gemini %s whether it is newer than any that was run", async (version, isNewer) => {
    const beckon = newcomer({ gemini: version });
    expect((await beckon.run("doctor")).stdout.includes("Newer than 0.72.0")).toBe(isNewer);
  });

  it("names a source that has gone quiet while another speaks", async () => {
    const beckon = await installed("gemini");
    await beckon.start();
    for (const event of ["BeforeAgent", "AfterAgent", "BeforeAgent", "AfterAgent"])
      await beckon.post(`/hooks/gemini/${event}`, { session_id: "s" });
    expect((await checkOf(beckon, "gemini")).faults).toMatchObject([
      { detail: "Its transcript has told nothing of a session's last turns" },
    ]);
  });

  it("tells a newcomer what to do, without fine print or talk of a watcher that never ran", async () => {
    const beckon = new Beckon({ PATH: "/usr/bin:/bin" });
    beckon.write(".codex/config.toml", "");
    const { stdout } = await beckon.run("doctor");
    expect(stdout).toContain("beckon install codex");
    expect(stdout).not.toMatch(/Blind spot|since Beckon started/);
    await beckon.run("install", "codex", "--yes", "--no-login");
    expect((await beckon.run("doctor")).stdout).toContain("Blind spot");
  });

  it.each([
    ["claude", ".claude/settings.json", { disableAllHooks: true }, "disableAllHooks"],
    ["codex", ".codex/config.toml", "[features]\nhooks = false\n", "features.hooks"],
    [
      "gemini",
      ".gemini/settings.json",
      '// mine\n{"hooksConfig":{"enabled":false}}',
      "hooksConfig.enabled",
    ],
    [
      "gemini",
      ".gemini/settings.json",
      { hooksConfig: { disabled: ["beckon"] } },
      "hooksConfig.disabled",
    ],
    ["copilot", ".copilot/settings.json", { disableAllHooks: true }, "disableAllHooks"],
    ["qwen", ".qwen/settings.json", { disableAllHooks: true }, "disableAllHooks"],
  ])("names the setting that turns %s's hooks off in %s", async (agent, file, content, setting) => {
    const beckon = await installed(agent, { [file]: content });
    const [fault] = (await checkOf(beckon, agent)).faults;
    expect(fault.detail).toContain(`"${setting}"`);
    expect(fault.detail).toContain(join(beckon.home, file));
  });

  it("names a hooks.json that hides Droid's hooks, which install then joins", async () => {
    const beckon = await installed("droid");
    const mine = '{\n  "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }]\n}\n';
    const file = beckon.write(".factory/hooks.json", mine);
    expect((await checkOf(beckon, "droid")).faults).toMatchObject([
      { detail: expect.stringContaining(file), remedy: expect.stringContaining("install droid") },
    ]);

    await beckon.run("install", "droid", "--yes", "--no-login");
    expect((await checkOf(beckon, "droid")).faults).toEqual([]);
    // Another event here would hide the user's own hooks for it in settings.json.
    expect(JSON.parse(fs.readFileSync(file, "utf8"))).toEqual({
      Stop: [JSON.parse(mine).Stop[0], { hooks: [expect.objectContaining({ timeout: 5 })] }],
    });

    await beckon.run("uninstall", "droid", "--yes");
    expect(fs.readFileSync(file, "utf8")).toBe(mine);
  });

  it("forgets a transcript that was not understood, once a new one is", async () => {
    const beckon = await installed("gemini");
    await beckon.start();
    const follow = (session_id, lines) => {
      const transcript_path = beckon.write(`.gemini/tmp/a/chats/${session_id}.jsonl`, lines);
      return beckon.post("/hooks/gemini/BeforeAgent", { session_id, transcript_path });
    };
    await follow("old", '{"v2":true}\n'.repeat(30));
    expect((await checkOf(beckon, "gemini")).faults).toHaveLength(1);
    await follow("new", '{"sessionId":"new"}\n');
    expect(await checkOf(beckon, "gemini")).toMatchObject({ faults: [], works: true });
  });

  it("gives the versions for a bug report, and no secret of any file that it read", async () => {
    const beckon = await installed("qwen");
    beckon.configure({ push: { ntfy: { url: "http://127.0.0.1:9/SECRET", token: "SECRET" } } });
    await beckon.start();
    beckon.write(".qwen/settings.json", '{"apiKey": "SECRET" oops');
    beckon.write(".kimi-code/config.toml", 'api_key = "SECRET" oops');
    const report = await reportOf(beckon);
    expect(report).toMatchObject({ ok: false, bun: Bun.version, version: expect.any(String) });
    const { token } = JSON.parse(fs.readFileSync(join(beckon.env.BECKON_HOME, "endpoint.json")));
    expect(JSON.stringify(report)).not.toMatch(new RegExp(`SECRET|${token}`));
  });
});

it.each([
  [
    "cannot reach https://me:SECRET@example.com/SECRET?a=SECRET now",
    "cannot reach https://example.com/[hidden] now",
  ],
  ["refused Bearer SECRET", "refused Bearer [hidden]"],
  ["bad line: api_key = 'SECRET", "bad line: api_key = [hidden]"],
])("hides the secrets in %j", (detail, shown) => {
  expect(withoutSecrets({ part: "push", ok: false, detail }).detail).toBe(shown);
});
