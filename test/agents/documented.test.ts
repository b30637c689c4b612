// Agents with hooks alone. The payloads are made up to match their documentation.
import { expect, it } from "vitest";
import { TestWorld } from "../support/world.ts";

const claudeLike = { session_id: "s", cwd: "/src/shop" };
const fx = (state, custom_status) => [
  "pane.report_agent",
  { params: { pane_id: "p", state, custom_status } },
];

const STORIES = {
  cursor: [
    { conversation_id: "s", workspace_roots: ["/src/shop"] },
    ["ready", "sessionStart"],
    ["working", "beforeSubmitPrompt"],
    ["working", "beforeShellExecution"],
    ["interrupted", "stop", { status: "aborted" }],
    ["interrupted", "afterAgentResponse"],
    ["working", "beforeSubmitPrompt"],
    ["errored", "stop", { status: "error" }],
    ["errored", "postToolUse", { conversation_id: "child" }],
    ["exited", "sessionEnd"],
    ["working", "beforeSubmitPrompt"],
  ],
  antigravity: [
    { conversationId: "s", workspacePaths: ["/src/shop"] },
    ["working", "PreInvocation"],
    ["background", "Stop", { fullyIdle: false, terminationReason: "NO_TOOL_CALL" }],
    ["done", "Stop", { fullyIdle: true, terminationReason: "model_stop" }],
    ["working", "PreInvocation"],
    ["errored", "Stop", { fullyIdle: false, terminationReason: "ERROR" }],
    ["working", "PreInvocation"],
    ["errored", "Stop", { terminationReason: "MAX_TOKEN_BUDGET_EXCEEDED" }],
    ["working", "PreInvocation"],
    ["errored", "Stop", { error: "quota" }],
  ],
  grok: [
    { sessionId: "s", cwd: "/src/shop" },
    ["working", "UserPromptSubmit", { promptId: "1" }],
    ["working", "Stop", { sessionId: "child", subagentType: "explore", reason: "end_turn" }],
    ["blocked", "Notification", { notificationType: "permission_prompt" }],
    ["working", "UserPromptSubmit", { promptId: "2" }],
    ["working", "StopCancelled", { promptId: "1" }],
    ["done", "Stop", { promptId: "2", reason: "end_turn" }],
  ],
  droid: [
    claudeLike,
    ["working", "UserPromptSubmit"],
    ["blocked", "Notification", { message: "Droid needs your permission" }],
    ["working", "PostToolUse"],
    ["done", "Stop"],
    ["done", "Notification", { message: "Droid is waiting for your input" }],
  ],
  qwen: [
    claudeLike,
    ["blocked", "PermissionRequest"],
    ["done", "Stop"],
    ["done", "Notification", { notification_type: "permission_prompt" }],
  ],
  kimi: [
    claudeLike,
    ["blocked", "PermissionRequest"],
    ["working", "PermissionResult"],
    ["interrupted", "Interrupt"],
  ],
  amp: [
    { thread: { id: "s" } },
    ["ready", "session.start"],
    ["working", "agent.start"],
    ["working", "session.start"],
    ["errored", "thread.state", { state: "error" }],
    ["working", "thread.state", { state: "running" }],
    ["interrupted", "agent.end", { status: "cancelled" }],
    ["interrupted", "thread.state", { state: "running" }],
    ["interrupted", "thread.state", { state: "error" }],
  ],
  crush: [
    {},
    ["ready", ...fx("idle")],
    ["working", ...fx("working")],
    ["blocked", ...fx("blocked")],
    ["exited", "pane.release_agent", { params: { pane_id: "p" } }],
  ],
  omp: [
    { ctx: { sessionId: "s", mode: "tui" } },
    ["ready", "session_start"],
    ["working", "agent_start"],
    ["blocked", "tool_approval_requested", { toolCallId: "1" }],
    ["working", "tool_approval_resolved", { toolCallId: "1" }],
    ["blocked", "tool_execution_start", { toolCallId: "2", toolName: "ask" }],
    ["working", "tool_execution_end", { toolCallId: "2" }],
    ["working", "agent_end", { stopReason: "error", willContinue: true }],
    ["interrupted", "agent_end", { stopReason: "aborted" }],
    ["exited", "session_shutdown"],
  ],
  fx: [
    {},
    ["ready", ...fx("idle")],
    ["working", ...fx("working")],
    ["blocked", ...fx("blocked")],
    ["working", ...fx("working")],
    ["done", ...fx("idle")],
  ],
};

it.each(Object.keys(STORIES))("follows %s through a session, in one row", async (agent) => {
  const world = new TestWorld();
  const [common, ...steps] = STORIES[agent];
  for (const [state, event, fields] of steps) {
    world.hook(agent, event, { ...common, ...fields });
    await world.pass(1000);
    expect(world.row, event).toMatchObject({ agent, state });
  }
});

const child = { conversation_id: "child", conversationId: "child" };
const next = { conversation_id: "next", conversationId: "next" };

it.each([
  [
    "cursor",
    "cursor-agent",
    [
      ["working", "beforeSubmitPrompt"],
      ["working", "postToolUse", child],
      ["errored", "stop", { status: "error" }],
      ["errored", "postToolUse", child],
      ["working", "beforeSubmitPrompt"],
      ["done", "stop"],
      ["working", "beforeSubmitPrompt", next],
      ["done", "stop", next],
      ["working", "beforeSubmitPrompt"],
    ],
  ],
  [
    "antigravity",
    "agy",
    [
      ["working", "PreInvocation"],
      ["working", "PreInvocation", child],
      ["working", "Stop", { ...child, fullyIdle: true }],
      ["working", "PreInvocation", child],
      ["background", "Stop", { fullyIdle: false }],
      ["done", "Stop", { ...child, fullyIdle: true }],
      ["working", "PreInvocation"],
      ["done", "Stop", { fullyIdle: true }],
      ["working", "PreInvocation", next],
      ["done", "Stop", next],
      ["working", "PreInvocation"],
    ],
  ],
])("leaves %s's row to the parent of a subagent", async (agent, program, steps) => {
  const world = new TestWorld();
  world.spawn(200, [program]);
  for (const [index, [state, event, fields]] of steps.entries()) {
    world.hook(agent, event, { ...STORIES[agent][0], ...fields }, { pid: 200 });
    await world.pass(1000);
    const sessionId = fields === next ? "next" : "s";
    expect(world.row, `step ${index}`).toMatchObject({ state, sessionId });
  }
});

it("lets go of fx's request, whose answer it never reports, and counts the next", async () => {
  const world = new TestWorld();
  world.hook("fx", ...fx("working"));
  world.hook("fx", ...fx("blocked"));
  await world.pass(5000);
  world.act("dismiss");
  await world.pass(5000);
  expect(world.row.state).toBe("working");
  world.hook("fx", ...fx("blocked", "recovery"));
  expect(world.row).toMatchObject({ state: "blocked", reason: "dialog" });
});

it.each([
  ["claude", "copilot"],
  ["copilot", "claude"],
])("gives an editor's chat one row when it runs the hooks of %s and then %s", (...agents) => {
  const world = new TestWorld();
  for (const event of ["UserPromptSubmit", "Stop"])
    for (const agent of agents) world.hook(agent, event, { ...claudeLike, hookEventName: event });
  expect(world.row).toMatchObject({ agent: "copilot", state: "done" });
});

it.each([
  ["a terminal that passes on whole lines", { tty: "/dev/pts/2" }, true],
  ["a terminal that passes on each key", {}, false],
])("tells Kimi's script from its session, in %s", async (_where, process, headless) => {
  const world = new TestWorld();
  world.inLineMode.add("/dev/pts/2");
  world.spawn(200, ["kimi-code"], process);
  world.hook("kimi", "UserPromptSubmit", claudeLike, { pid: 200 });
  await world.pass(0);
  expect(world.row.headless).toBe(headless);
});

it.each(["enter select • 1-3 quick select • esc exit", "enter confirm • y yes • n no"])(
  "counts Crush's question, which it does not report, while its screen ends in %s",
  async (keys) => {
    const world = new TestWorld();
    world.animated = true;
    world.spawn(200, ["crush"]);
    world.hook("crush", ...fx("working"), { pid: 200 });
    world.screens.set(200, `? Red or blue\n\n ${keys}\n`);
    await world.pass(8000);
    expect(world.row).toMatchObject({ state: "blocked", reason: "question" });
    world.screens.set(200, `${keys}\n> \n esc cancel • ctrl+c quit\n`);
    await world.pass(16_000);
    expect(world.row.state).toBe("working");
  },
);
