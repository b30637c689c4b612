// Ways in which watchers of coding agents are known to go wrong, each with the right result.
import { beforeEach, describe, expect, it } from "vitest";
import { BASH, claudeIn, said } from "../support/claude.ts";
import { TestWorld } from "../support/world.ts";

let world;
let claude;
beforeEach(async () => {
  world = new TestWorld();
  claude = claudeIn(world);
  await world.pass(1000);
});

const states = () => world.timeline.map((step) => step.said).slice(1);
const codex = (event, fields = {}) =>
  world.hook("codex", event, {
    session_id: "t1",
    turn_id: "turn-1",
    cwd: world.project,
    ...fields,
  });
const running = (type, id = type) => ({ background_tasks: [{ id, type, status: "running" }] });

describe("stuck", () => {
  it("takes an interrupt from the transcript", async () => {
    claude.prompt().line(said("[Request interrupted by user]"));
    expect(world.row.state).toBe("interrupted");
  });

  it("takes an approval from the status file", async () => {
    claude = claudeIn(world, { pid: 200 })
      .status("busy")
      .prompt()
      .block()
      .status("waiting", { waitingFor: "permission prompt" });
    await world.pass(3000);
    expect(world.row).toMatchObject({ state: "blocked", caption: "running cargo test" });
    claude.status("busy");
    expect(world.row).toMatchObject({ state: "working", inferred: false });
  });

  it("takes an approval from the transcript", async () => {
    claude.prompt().block();
    await world.pass(3000);
    claude.line({ type: "call-started", toolUseId: BASH.tool_use_id });
    expect(world.row.state).toBe("working");
  });

  it("lets a key in its pane, and no look, retire a block that no source can confirm", async () => {
    claudeIn(world, { pid: 200 }).prompt().block();
    await world.pass(180_000);
    expect(world.snapshot.attention).toBe(1);
    world.look(true);
    world.look(false);
    expect(world.snapshot.attention).toBe(1);
    world.ttyTimes = { inputAt: world.now, outputAt: world.now };
    await world.pass(1000);
    expect(world.row).toMatchObject({ state: "working", inferred: true, needsAttention: false });
  });

  it("announces a turn that leaves a dev server running once, as finished", async () => {
    claude.prompt();
    await world.pass(70_000);
    claude.hook("Stop", running("shell"));
    await world.pass(600_000);
    expect(world.row.state).toBe("background");
    expect(world.titlesShown).toEqual(["Claude finished"]);
  });

  it("gives twenty rate limits their cause and one notification", async () => {
    for (let index = 0; index < 20; index++) {
      claudeIn(world, { id: `s${index}` })
        .prompt()
        .hook("StopFailure", { error: "rate_limit" });
      await world.pass(100);
    }
    await world.pass(10_000);
    expect(world.rows.map(({ state, reason }) => `${state} ${reason}`)).toEqual(
      Array(20).fill("errored rate_limit"),
    );
    expect(world.titlesShown).toEqual(["20 agents need attention"]);
  });

  it("starts no turn on the user lines of /compact and /clear", async () => {
    claude.prompt().hook("Stop");
    await world.pass(1000);
    claude.line(said("Caveat", { isMeta: true })).line(said("Summary", { isCompactSummary: true }));
    claude.line(said("<command-name>/clear</command-name>")).line(said("/compact"));
    await world.pass(1000);
    expect(states()).toEqual(["working", "done"]);
  });

  it("keeps Codex interrupted when a tool's end straggles in", async () => {
    codex("PreToolUse", BASH);
    codex("Interrupt");
    await world.pass(500);
    codex("PostToolUse", BASH);
    expect(world.row.state).toBe("interrupted");
  });
});

describe("missed", () => {
  it("counts a question in any permission mode", () => {
    claude.hook("PreToolUse", {
      tool_name: "AskUserQuestion",
      permission_mode: "bypassPermissions",
    });
    expect(world.row).toMatchObject({ state: "blocked", reason: "question", needsAttention: true });
  });

  it("needs no more than PermissionRequest", () => {
    claude.hook("PermissionRequest", { tool_name: "Bash" });
    expect(world.row).toMatchObject({ state: "blocked", reason: "permission" });
    claude.hook("PostToolUse", { tool_name: "Bash", tool_use_id: "never-announced" });
    expect(world.row.state).toBe("working");
  });

  it("keeps the parent blocked while a subagent goes on working", async () => {
    claude.prompt().block();
    for (let call = 0; call < 5; call++) {
      await world.pass(2000);
      const tool = { ...BASH, agent_id: "scout", tool_use_id: `scout-${call}` };
      claude
        .hook("PreToolUse", tool)
        .hook("PostToolUse", tool)
        .hook("PostToolBatch", { agent_id: "scout" });
    }
    expect(states()).toEqual(["working", "blocked"]);
  });

  it("stays blocked when another tool of the same answer ends", () => {
    const other = { tool_name: "Bash", tool_input: { command: "ls" }, tool_use_id: "call-2" };
    claude
      .prompt()
      .hook("PreToolUse", BASH)
      .hook("PreToolUse", other)
      .hook("PermissionRequest", { ...BASH, tool_use_id: undefined });
    claude.hook("PostToolUse", other);
    expect(world.row.state).toBe("blocked");
    expect(claude.approve().row.state).toBe("working");
  });

  it("blocks the parent of an opencode child, which has no row", () => {
    const event = (type, properties) => world.hook("opencode", null, { type, properties });
    event("session.status", { sessionID: "root", status: { type: "busy" } });
    event("session.created", { info: { id: "child", parentID: "root" } });
    event("permission.asked", { sessionID: "child", id: "per_1", permission: "bash" });
    expect(world.row).toMatchObject({ sessionId: "root", state: "blocked" });
  });
});

describe("false finish", () => {
  it("announces one finish, after the last subagent", async () => {
    claude.prompt();
    for (const id of ["a", "b", "c"]) {
      await world.pass(70_000);
      claude.hook("Stop", running("subagent", id));
      await world.pass(70_000);
      claude.hook("SubagentStop", { agent_id: id });
      await world.pass(100);
      claude.hook("UserPromptSubmit", { prompt: "<task-notification>done" });
    }
    expect(world.notices).toEqual([]);
    claude.hook("Stop", { background_tasks: [] });
    await world.pass(120_000);
    expect(world.titlesShown).toEqual(["Claude finished"]);
    expect(states().filter((state) => state === "done")).toHaveLength(1);
  });

  it("announces one finish when a Stop hook sends the agent back to work", async () => {
    claude.prompt();
    await world.pass(70_000);
    claude.hook("Stop");
    await world.pass(1000);
    claude.hook("PreToolUse", BASH);
    await world.pass(5000);
    expect(world.notices).toEqual([]);
    claude.hook("Stop", { stop_hook_active: true });
    await world.pass(120_000);
    expect(world.titlesShown).toEqual(["Claude finished"]);
  });

  it("is still working after ten silent minutes", async () => {
    claude.hook("PreToolUse", BASH);
    await world.pass(600_000);
    expect(states()).toEqual(["working"]);
  });
});

describe("false alarm", () => {
  it.each(["idle_prompt", "auth_success", "elicitation_complete", "agent_completed"])(
    "stays done after the notice %s",
    async (type) => {
      claude.prompt();
      await world.pass(70_000);
      const { since } = claude.hook("Stop").row;
      await world.pass(60_000);
      claude.hook("Notification", { notification_type: type });
      await world.pass(180_000);
      expect(world.row).toMatchObject({
        state: "done",
        since,
        needsAttention: false,
        inferred: false,
      });
      expect(world.titlesShown).toEqual(["Claude finished"]);
    },
  );

  it("keeps a question's reason and start when its notice follows", async () => {
    const { since } = claude.hook("PreToolUse", { tool_name: "AskUserQuestion" }).row;
    await world.pass(6000);
    claude.hook("Notification", { notification_type: "permission_prompt" });
    await world.pass(120_000);
    expect(world.row).toMatchObject({ reason: "question", since });
    expect(world.titlesShown).toEqual(["Claude has a question"]);
  });

  it("is silent while Codex reviews a request by itself", async () => {
    const line = {
      timestamp: new Date(world.now).toISOString(),
      type: "turn_context",
      payload: { approvals_reviewer: "auto_review" },
    };
    const transcript_path = world.file(".codex/sessions/rollout-t1.jsonl", line, "append");
    codex("PermissionRequest", { ...BASH, transcript_path });
    await world.pass(8000);
    codex("PostToolUse", BASH);
    expect(states()).not.toContain("blocked");
  });

  it("takes a prompt that another hook refused for no turn", async () => {
    claude = claudeIn(world, { pid: 200 })
      .status("idle")
      .hook("UserPromptSubmit", { prompt_id: "p1" });
    await world.pass(20);
    claude
      .status("busy")
      .status("idle", { statusUpdatedAt: world.now + 1 })
      .line({ type: "system", subtype: "informational" });
    await world.pass(60_000);
    expect(world.row.state).toBe("ready");
    expect(states()).not.toContain("interrupted");
  });
});

describe("ghost", () => {
  it("gives a cleared conversation's row to the next, and lets its late lines revive nothing", async () => {
    claude = claudeIn(world, { id: "a", pid: 200 }).hook("SessionStart").prompt();
    const { id, number } = world.row;
    await world.pass(1000);
    claude.id = "b";
    claude.hook("SessionStart", { source: "clear" });
    await world.pass(1000);
    claude.id = "a";
    claude.line(said("again", { origin: { kind: "human" } })).block();
    expect(world.row).toMatchObject({ id, number, sessionId: "b", state: "ready" });
  });

  it.each([
    ["cursor", "cursor-agent", { conversation_id: "x" }, {}, "beforeSubmitPrompt"],
    [
      "grok",
      "grok",
      { sessionId: "x" },
      { GROK_HOOK_EVENT: "user_prompt_submit" },
      "UserPromptSubmit",
    ],
    [
      "copilot",
      "copilot",
      { session_id: "x" },
      { COPILOT_LOADER_PID: "200" },
      "userPromptSubmitted",
    ],
  ])("gives %s one row when it runs Claude's hooks too", (agent, program, payload, env, own) => {
    world.hook("claude", "UserPromptSubmit", payload, { env });
    expect(world.row).toMatchObject({ agent, state: "working" });
    world.spawn(200, [program]);
    world.hook(agent, own, payload, { pid: 200, env });
    world.hook("claude", "UserPromptSubmit", payload, { pid: 200 });
    expect(world.row).toMatchObject({ agent, pid: 200, state: "working" });
  });

  it("takes a Claude that Copilot started for a Claude, whatever it inherited", () => {
    world.spawn(200, ["copilot"]);
    const nested = claudeIn(world, { pid: 201, process: { parent: 200 } }).hook(
      "UserPromptSubmit",
      {},
      { COPILOT_LOADER_PID: "200" },
    );
    expect(nested.row).toMatchObject({
      agent: "claude",
      parent: world.rows.find(({ agent }) => agent === "copilot").id,
    });
  });

  it("neither counts nor announces fifty headless agents", async () => {
    for (let index = 0; index < 50; index++) {
      const each = claudeIn(world, { id: `s${index}`, pid: 200 + index, args: ["-p", "do it"] })
        .prompt()
        .block();
      if (index % 2) each.hook("StopFailure");
    }
    await world.pass(10_000);
    expect(world.rows.filter(({ headless }) => headless)).toHaveLength(50);
    expect(world.timeline.filter(({ attention }) => attention > 0)).toEqual([]);
    expect(world.notices).toEqual([]);
  });

  it("notices that a pid is another program's now", async () => {
    claudeIn(world, { pid: 200 }).status("idle");
    await world.pass(1000);
    world.spawn(200, ["sleep"], { start: "later" });
    await world.pass(5000);
    expect(world.row.state).toBe("exited");
    await world.pass(70_000);
    expect(world.rows).toEqual([]);
  });

  it("never probes another host's pid, or reads its paths", async () => {
    world.engine.link("devbox", true);
    const remote = claudeIn(world, { host: "devbox" }).hook("PermissionRequest", BASH, {
      CLAUDE_PID: "4242",
    });
    remote.line(said("[Request interrupted by user]"));
    await world.pass(20_000);
    expect(world.row).toMatchObject({ host: "devbox", pid: 4242, state: "blocked" });
  });
});

describe("lost", () => {
  it("keeps blocks, errors and snoozes over eight hours away, and announces nothing again", async () => {
    const [blocked, failed, snoozed, dying] = [200, 201, 202, 203].map((pid) =>
      claudeIn(world, { id: `s${pid}`, pid }).prompt(),
    );
    for (const each of [blocked, snoozed, dying]) each.block();
    failed.hook("StopFailure");
    world.act({ kind: "snooze", forMs: 24 * 3_600_000 }, snoozed.row);
    await world.pass(400_000);
    const before = { rows: [blocked.row, failed.row, snoozed.row], notices: world.titlesShown };
    world.restart(8 * 3_600_000, () => world.kill(203));
    await world.pass(400_000);
    expect(world.rows).toEqual(expect.arrayContaining(before.rows));
    expect([world.rows.length, dying.row.state]).toEqual([4, "crashed"]);
    expect(world.titlesShown).toEqual(before.notices);
  });
});

describe("wrong place", () => {
  it("never merges two rows on a pane's id", () => {
    for (const pid of [200, 201])
      claudeIn(world, { id: `s${pid}`, pid }).hook(
        "UserPromptSubmit",
        {},
        { TMUX: "/tmp/s,1,0", TMUX_PANE: "%1" },
      );
    expect(world.rows.map(({ pid }) => pid)).toEqual([200, 201]);
  });
});
