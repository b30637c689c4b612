// Agents with hooks alone. The payloads are made up to match their documentation.
import { expect, it } from "vitest";
import { TestWorld } from "../support/world.ts";

const claudeLike = { session_id: "s", cwd: "/src/shop" };
const fx = (state) => ["pane.report_agent", { params: { pane_id: "p", state } }];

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
    ["exited", "sessionEnd"],
  ],
  antigravity: [
    { conversationId: "s", workspacePaths: ["/src/shop"] },
    ["working", "PreInvocation"],
    ["working", "Stop", { fullyIdle: false }],
    ["done", "Stop", { fullyIdle: true }],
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
    ["interrupted", "agent.end", { status: "cancelled" }],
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
