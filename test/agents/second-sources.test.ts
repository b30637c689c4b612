// What Qwen, Kimi, Grok and Droid do beyond their recordings. The lines follow their sources.
import { describe, expect, it } from "vitest";
import { replay, scenariosOf } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

function running(agent, transcriptIn) {
  const world = new TestWorld();
  world.spawn(200, [agent]);
  const path = transcriptIn(world);
  const common = {
    session_id: "s",
    cwd: world.project,
    transcript_path: world.file(path, "", "append"),
  };
  const step =
    (act) =>
    async (...args) => {
      await world.pass(10);
      act(...args);
      await world.pass(1500);
      return world.row;
    };
  return {
    world,
    hook: step((event, fields) => world.hook(agent, event, { ...common, ...fields }, { pid: 200 })),
    line: step((line) => {
      const timestamp = new Date(world.now).toISOString();
      world.file(path, { timestamp, ts: timestamp, time: world.now, ...line }, "append");
    }),
  };
}

describe("Qwen", () => {
  const qwen = () => running("qwen", () => ".qwen/projects/shop/chats/s.jsonl");
  const idle = { notification_type: "idle_prompt" };

  it("is not interrupted by the late idle notice of the turn before", async () => {
    const { hook } = qwen();
    await hook("UserPromptSubmit", { prompt: "a", prompt_id: "1" });
    await hook("Stop", { prompt_id: "1" });
    await hook("UserPromptSubmit", { prompt: "b", prompt_id: "2" });
    expect((await hook("Notification", { ...idle, prompt_id: "1" })).state).toBe("working");
    expect((await hook("Notification", idle)).state).toBe("interrupted");
  });

  it("is interrupted also when the cut reply is read before the idle notice", async () => {
    const { world, hook, line } = qwen();
    await hook("UserPromptSubmit", { prompt: "a", prompt_id: "1" });
    await world.pass(1000);
    const timestamp = new Date(world.now).toISOString();
    await line({ type: "assistant", timestamp, message: { parts: [{ text: "Once upon" }] } });
    await world.pass(100);
    await hook("Notification", idle);
    await world.pass(2000);
    expect(world.row.state).toBe("interrupted");
  });

  it.each([500, 10_000])(
    "has failed, if that hook comes %i ms after its idle notice",
    async (ms) => {
      const { world, hook } = qwen();
      await hook("UserPromptSubmit", { prompt: "a", prompt_id: "1" });
      const timestamp = world.now;
      await hook("Notification", { ...idle, prompt_id: "1" });
      await world.pass(ms);
      expect(world.row.state).toBe(ms === 500 ? "working" : "interrupted");
      expect((await hook("StopFailure", { timestamp, prompt_id: "1" })).state).toBe("errored");
    },
  );

  it("takes a typed name, not a generated one, and drops it at /clear", async () => {
    const { hook, line } = qwen();
    const title = (customTitle, titleSource) =>
      line({
        type: "system",
        subtype: "custom_title",
        systemPayload: { customTitle, titleSource },
      });
    await hook("SessionStart");
    expect((await title("Paint the cart", "auto")).name).toBe("shop");
    expect((await title("cart", "manual")).name).toBe("cart");
    const cleared = { session_id: "t", source: "clear", transcript_path: "" };
    expect((await hook("SessionStart", cleared)).name).toBe("shop");
  });
});

describe("Kimi", () => {
  const workspaceOf = ({ project }) =>
    `wd_shop_${Bun.SHA256.hash(project.replaceAll("\\", "/"), "hex").slice(0, 12)}`;
  const folderOf = (world) => `.kimi-code/sessions/${workspaceOf(world)}/s`;
  const kimi = () => running("kimi", (world) => `${folderOf(world)}/agents/main/wire.jsonl`);

  it("is not called ready behind its trust dialog, nor if it ran before Beckon did", async () => {
    const world = new TestWorld();
    world.restart(0, () => world.spawn(200, ["kimi-code"]));
    await world.pass(2000);
    world.spawn(201, ["kimi-code"], { cwd: "/elsewhere" });
    world.file(`.kimi-code/workspace-trust/${workspaceOf(world)}`, {});
    await world.pass(10_000);
    expect(world.rows.map(({ state }) => state)).toEqual(["unknown", "unknown"]);
  });

  it("ends its turn while a subagent runs on in the background", async () => {
    const { hook, line } = kimi();
    await hook("UserPromptSubmit");
    await hook("SubagentStart");
    await line({ type: "subagent.started", subagentId: "agent-0" });
    await hook("Stop");
    expect((await line({ type: "turn.ended", reason: "completed" })).state).toBe("background");
    expect((await line({ type: "subagent.completed", subagentId: "agent-0" })).state).toBe("done");
  });

  it("is rate-limited while its next try is an hour away", async () => {
    const { hook, line } = kimi();
    await hook("UserPromptSubmit");
    expect((await line({ type: "turn.step.retrying", delayMs: 8000 })).state).toBe("working");
    expect(await line({ type: "turn.step.retrying", delayMs: 3_600_000 })).toMatchObject({
      reason: "rate_limit",
      resetsAt: expect.any(String),
    });
  });

  it("takes a typed name", async () => {
    const { world, hook } = kimi();
    await hook("UserPromptSubmit");
    for (const [isCustomTitle, name] of [
      [false, "shop"],
      [true, "cart"],
    ]) {
      world.file(`${folderOf(world)}/state.json`, { title: "cart", isCustomTitle });
      await world.pass(5000);
      expect(world.row.name).toBe(name);
    }
  });
});

describe("Grok", () => {
  it("is blocked by a permission only once its notice says that somebody is asked", async () => {
    const { hook, line } = running(
      "grok",
      ({ project }) => `.grok/sessions/${encodeURIComponent(project)}/s/events.jsonl`,
    );
    await hook("UserPromptSubmit");
    expect((await line({ type: "permission_requested", tool_name: "a" })).state).toBe("working");
    await hook("Notification", { notificationType: "permission_prompt" });
    await line({ type: "permission_requested", tool_name: "b" });
    expect((await line({ type: "permission_resolved", tool_name: "b" })).state).toBe("blocked");
    expect((await line({ type: "permission_resolved", tool_name: "a" })).state).toBe("working");
  });

  it("takes a typed name", async () => {
    const folderOf = ({ project }) => `.grok/sessions/${encodeURIComponent(project)}/s`;
    const { world, hook } = running("grok", (world) => `${folderOf(world)}/events.jsonl`);
    await hook("UserPromptSubmit");
    const summary = { generated_title: "cart", title_is_manual: true };
    world.file(`${folderOf(world)}/summary.json`, summary);
    await world.pass(5000);
    expect(world.row.name).toBe("cart");
  });

  it("keeps a subagent that a Stop right after its start does not list yet", async () => {
    const world = new TestWorld();
    const hook = (event, fields) => world.hook("grok", event, { sessionId: "s", ...fields });
    hook("UserPromptSubmit");
    hook("SubagentStart", { subagentId: "child", subagentType: "explore" });
    hook("Stop", { reason: "end_turn", backgroundTasks: [] });
    await world.pass(5000);
    expect(world.row.state).toBe("background");
    hook("SubagentStop", { sessionId: "child", subagentId: "child", subagentType: "explore" });
    await world.pass(1000);
    expect(world.row.state).toBe("done");
  });

  it.each(scenariosOf("grok").filter((name) => !name.startsWith("subagent")))(
    "is right in %s with no hooks at all",
    async (scenario) => {
      const { checkpoints } = await replay("grok", scenario, { only: /file/ });
      expect(checkpoints.map(({ said }) => said)).toEqual(checkpoints.map(({ state }) => state));
    },
  );
});

describe("Droid", () => {
  const message = (role, content, more) => ({
    type: "message",
    message: { role, content, ...more },
  });
  async function prompted() {
    const droid = running("droid", () => ".factory/sessions/shop/s.jsonl");
    await droid.hook("UserPromptSubmit");
    return droid;
  }

  it("never shows the Stop after a failed request as done", async () => {
    const { world, hook, line } = await prompted();
    await line(message("user", [{ type: "text", text: "429" }], { visibility: "user_only" }));
    await hook("Stop");
    await line({ type: "agent_turn_outcome", reason: "model_rate_limited", timestamp: undefined });
    expect(world.timeline.map(({ said }) => said)).toEqual(["gone", "working", "errored"]);
    expect(world.row.reason).toBe("rate_limit");
  });

  it("names the command that waits, until its result, and asks with its reply", async () => {
    const { hook, line } = await prompted();
    const input = { command: "cd a && git push" };
    await line(message("assistant", [{ type: "tool_use", id: "c", name: "Execute", input }]));
    expect(await hook("Notification", { notification_type: "permission_prompt" })).toMatchObject({
      state: "blocked",
      request: "wants to run git push",
    });
    expect((await line(message("user", [{ type: "tool_result", tool_use_id: "c" }]))).state).toBe(
      "working",
    );
    await line(message("assistant", [{ type: "text", text: "Shall I tag it?" }]));
    expect(await hook("Stop")).toMatchObject({ state: "done", reason: "question" });
  });

  it("takes its idle notice in an open turn for an interrupt", async () => {
    const { hook } = await prompted();
    expect((await hook("Notification", { notification_type: "idle_prompt" })).state).toBe(
      "interrupted",
    );
  });
});
