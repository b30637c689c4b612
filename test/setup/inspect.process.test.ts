import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { isTrusted } from "../../src/agents/codex/trust.ts";
import { setupFault } from "../../src/cli/doctor-faults.ts";
import { inspectAgents } from "../../src/setup/inspect.ts";
import { entriesIn, planInstall } from "../../src/setup/plan.ts";
import { anyHooksInstalled } from "../../src/setup/profiles.ts";
import { localDisk } from "../../src/setup/settings-file.ts";
import { describeOnPosix, execute, newcomer, setupOf, TARGET } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

function inhabited(programs) {
  const beckon = newcomer(programs);
  for (const name of ["HOME", "BECKON_HOME", "PATH"]) vi.stubEnv(name, beckon.env[name]);
  return beckon;
}
async function reportOn(name) {
  const report = (await inspectAgents()).find(({ setup }) => setup.agent === name);
  const fault = setupFault(report);
  return { ...report, problem: fault?.detail ?? null, remedy: fault?.remedy ?? null };
}

describeOnPosix({ curl: "curl" }, "inspecting the agents", () => {
  it("follows an agent from found to installed, out of date and broken, with a remedy for each", async () => {
    const beckon = inhabited({ claude: "2.1.358 (Claude Code)" });
    const remedy = expect.stringContaining("beckon install claude");
    expect(await reportOn("claude")).toMatchObject({
      version: "2.1.358",
      profiles: [{ installed: false }],
      command: null,
      remedy,
    });
    expect(anyHooksInstalled()).toBe(false);

    await beckon.run("install", "claude", "--yes", "--no-login");
    expect(await reportOn("claude")).toMatchObject({
      profiles: [{ installed: true, fault: null }],
      trusted: null,
      problem: null,
    });
    expect(anyHooksInstalled()).toBe(true);

    const file = join(beckon.home, ".claude/settings.json");
    beckon.write(file, fs.readFileSync(file, "utf8").replace(/.*"Stop".*/, ""));
    expect(await reportOn("claude")).toMatchObject({
      problem: expect.stringContaining("out of date"),
      remedy,
    });
    beckon.write(file, "{");
    expect(await reportOn("claude")).toMatchObject({
      problem: expect.stringContaining("not valid JSON"),
      remedy,
    });
  });

  it("gives a command that reaches the watcher, and none for a plugin", async () => {
    const beckon = inhabited();
    await beckon.run("install", "droid", "pi", "--yes", "--no-login");
    await beckon.start();
    const input = JSON.stringify({
      session_id: "one",
      cwd: beckon.home,
      hook_event_name: "SessionStart",
    });
    await execute((await reportOn("droid")).command, { input });
    expect(await beckon.rows()).toMatchObject([{ agent: "droid", sessionId: "one" }]);
    expect(await reportOn("pi")).toMatchObject({ command: null, profiles: [{ installed: true }] });
  });

  it("says that Codex's hooks are not trusted yet", async () => {
    await inhabited().run("install", "codex", "--yes", "--no-login");
    expect(await reportOn("codex")).toMatchObject({
      trusted: false,
      remedy: expect.stringContaining("/hooks"),
    });
  });
});

it("trusts a Codex hook only with the recorded hash at the recorded position", () => {
  const beckon = newcomer();
  const bytes = planInstall(setupOf("codex"), null, TARGET);
  const file = beckon.write(".codex/hooks.json", bytes);
  const entry = entriesIn(setupOf("codex"), bytes, "linux").find(
    ({ event }) => event === "UserPromptSubmit",
  );
  const hashed = `{"event_name":"user_prompt_submit","hooks":[{"async":false,"command":"${entry.command}","timeout":3,"type":"command"}]}`;
  const record = `[hooks.state.'${file}:user_prompt_submit:0:0']\ntrusted_hash = "sha256:${Bun.SHA256.hash(hashed, "hex")}"\n`;
  beckon.write(".codex/config.toml", record);
  expect(
    [entry, { ...entry, group: 1 }, { ...entry, command: "other" }].map((one) =>
      isTrusted(file, [one], localDisk),
    ),
  ).toEqual([true, false, false]);
});
