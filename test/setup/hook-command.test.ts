import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { hookCommand, isHookCommand, mentionsHook } from "../../src/setup/hook-command.ts";
import { entriesIn, planInstall, planUninstall } from "../../src/setup/plan.ts";
import {
  describeOnPosix,
  execute,
  hookAndServer,
  SILENT,
  setupOf,
  TARGET,
  WITH_COMMANDS,
} from "./support.ts";

const HOSTILE = "a b'c\"$HOME`id`\\ é;#";
const commandOf = (agent, hook, platform = "linux") =>
  hookCommand(agent, "Stop", setupOf(agent).hooks, { hook, platform });

describeOnPosix({ curl: "curl" }, "the command in an agent's settings", () => {
  it.each(WITH_COMMANDS)(
    "prints only $agent's neutral reply and succeeds with the hook deleted",
    async ({ agent }) => {
      const stdout = ["antigravity", "qwen"].includes(agent) ? "{}\n" : "";
      expect(await execute(["sh", "-c", commandOf(agent, "/nonexistent/hook")])).toEqual({
        ...SILENT,
        stdout,
      });
    },
  );

  it("holds no $NAME for Gemini to expand", () => {
    expect(commandOf("gemini", "/a/$HOME/hook")).not.toMatch(/\$[\w{]/);
  });
});

describeOnPosix(
  { curl: "curl", bash: "bash", zsh: "zsh", fish: "fish" },
  "the command under the user's own shell",
  () => {
    it.each(["sh", "bash", "zsh", "fish"])(
      "reaches a hook in a hostile folder under %s, and is silent without it",
      async (shell) => {
        const { home, requests } = hookAndServer({ folder: HOSTILE });
        const command = [shell, "-c", commandOf("codex", join(home, "hook"))];
        expect(await execute(command)).toEqual(SILENT);
        fs.rmSync(join(home, "hook"));
        expect(await execute(command)).toEqual(SILENT);
        expect(requests).toMatchObject([{ path: "/hooks/codex/Stop", body: "{}" }]);
      },
    );
  },
);

describeOnPosix({ curl: "curl" }, "Claude's status line", () => {
  const claude = setupOf("claude");
  const installed = (home, settings) =>
    planInstall(claude, Buffer.from(settings), {
      ...TARGET,
      hook: join(home, "hook"),
      statusLine: true,
    });
  const show = (bytes) =>
    execute(["sh", "-c", JSON.parse(bytes).statusLine.command], { input: '{"cost":"a\\n%s"}' });
  const mine = JSON.stringify({
    statusLine: { type: "command", command: "printf 'mine '; cat; exit 3 # note", padding: 1 },
  });

  it("feeds both Beckon and the user's command, whose output and exit code stay", async () => {
    const { home, requests } = hookAndServer();
    const bytes = installed(home, mine);
    const shown = { code: 3, stdout: 'mine {"cost":"a\\n%s"}\n', stderr: "" };
    expect(await show(bytes)).toEqual(shown);
    expect(requests).toMatchObject([
      { path: "/hooks/claude/StatusLine", body: '{"cost":"a\\n%s"}\n' },
    ]);
    fs.rmSync(home, { recursive: true });
    expect(await show(bytes)).toEqual(shown);
    expect(planUninstall(claude, bytes, "linux").toString()).toBe(mine);
  });

  it("shows nothing where the user had none", async () => {
    const { home, requests } = hookAndServer();
    expect(await show(installed(home, "{}"))).toEqual(SILENT);
    expect(requests).toHaveLength(1);
  });

  it("is left alone unless asked for, and follows a move once it is there", () => {
    expect(JSON.parse(planInstall(claude, Buffer.from(mine), TARGET)).statusLine).toEqual(
      JSON.parse(mine).statusLine,
    );
    const moved = planInstall(claude, installed("/old/beckon", mine), TARGET);
    expect(JSON.parse(moved).statusLine.command).toContain(`${TARGET.hook} claude StatusLine`);
    expect(moved.toString()).not.toContain("/old");
  });
});

describe("the command on Windows", () => {
  const hook = "C:\\Users\\Ann O'Neil\\Beckon\\hook.cmd";

  const install = (agent, old, more = {}) =>
    planInstall(setupOf(agent), old, { ...TARGET, hook, platform: "windows", ...more });

  it.each(WITH_COMMANDS)("starts no PowerShell for $agent", ({ agent }) => {
    expect(commandOf(agent, hook, "windows")).not.toMatch(/powershell|pwsh/i);
  });

  it("stands under the key that Copilot reads there", () => {
    expect(install("copilot", null).toString()).toContain('"powershell": "try');
  });

  it("keeps the status line in the language of sh, so that the user's own command follows", () => {
    const mine = Buffer.from(JSON.stringify({ statusLine: { type: "command", command: "mine" } }));
    const bytes = install("claude", mine, { statusLine: true });
    expect(JSON.parse(bytes).statusLine.command).toContain("StatusLine >/dev/null 2>&1 || true;");
    expect(planUninstall(setupOf("claude"), bytes, "windows")).toEqual(mine);
  });

  it.each(WITH_COMMANDS.filter(({ hooks }) => !hooks.owned))(
    "replaces and removes what release 0.1.0 wrote for $agent",
    (setup) => {
      const { agent, hooks } = setup;
      const reply = hooks.reply ? "echo '{}'; " : "";
      const released = (event) => {
        const call = `'C:/Users/Zoë Smith/Beckon/hook.cmd' ${agent} ${event}`;
        const script = `${reply}try { & ${call} | Out-Null } catch {}; exit 0`;
        if (agent === "claude") return `${call} >/dev/null 2>&1 || true`;
        if (agent === "gemini") return script;
        return `powershell.exe -NoProfile -NonInteractive -Command "${script}"`;
      };
      const fresh = install(agent, null);
      let old = fresh.toString();
      for (const { event, command } of entriesIn(setup, fresh, "windows"))
        old = old.replace(JSON.stringify(command), () => JSON.stringify(released(event)));
      expect(old).not.toContain("Neil");
      expect(install(agent, Buffer.from(old)).toString()).toBe(fresh.toString());
      expect(`${planUninstall(setup, Buffer.from(old), "windows")}`).not.toContain("hook.cmd");
    },
  );

  it.each(WITH_COMMANDS)("is recognised again for $agent", ({ agent }) => {
    const command = commandOf(agent, hook, "windows");
    expect([isHookCommand(command, agent), mentionsHook(JSON.stringify(command), agent)]).toEqual([
      true,
      true,
    ]);
  });

  it("refuses a folder that the shells would read differently", () => {
    expect(() => commandOf("codex", "C:\\a$b'c\\hook.cmd", "windows")).toThrow(/cannot be quoted/);
    expect(() => commandOf("kimi", "C:\\%a%\\hook.cmd", "windows")).toThrow(/cannot be quoted/);
  });
});

// The POSIX hook stands in for hook.cmd, and PowerShell 7 for powershell.exe. cmd is in
// test/desktops/wine-hooks.test.ts.
describeOnPosix(
  { curl: "curl", bash: "bash", pwsh: "powershell" },
  "the Windows commands in real shells",
  () => {
    const powershell = ["pwsh", "-NoProfile", "-NonInteractive", "-Command"];

    it.each([
      ["claude", ["bash", "-c"], ""],
      ["claude", powershell, ""],
      ["gemini", powershell, ""],
      ["qwen", ["bash", "-c"], "{}\n"],
      ["qwen", powershell, "{}\n"],
    ])(
      "runs %s's under %j from a path with a space, and with the hook deleted",
      async (agent, shell, stdout) => {
        const { home, requests } = hookAndServer({ folder: "Zoë O'Neil (R&D)/$a`b" });
        fs.renameSync(join(home, "hook"), join(home, "hook.cmd"));
        const env = {
          POWERSHELL_TELEMETRY_OPTOUT: "1",
          POWERSHELL_UPDATECHECK: "Off",
        };
        const command = [...shell, commandOf(agent, join(home, "hook.cmd"), "windows")];
        expect(await execute(command, { env })).toEqual({ ...SILENT, stdout });
        fs.rmSync(join(home, "hook.cmd"));
        expect(await execute(command, { env })).toMatchObject({ code: 0, stdout });
        expect(requests).toMatchObject([{ path: `/hooks/${agent}/Stop`, body: "{}" }]);
      },
    );
  },
);
