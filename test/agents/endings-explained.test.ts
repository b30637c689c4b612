// Each way by which a reply's ending reaches the core: a hook's text, and the three plugins.
import { describe, expect, it } from "vitest";
import { ampPlugin } from "../../src/agents/amp/plugin.ts";
import { opencodePlugin } from "../../src/agents/opencode/plugin.ts";
import { piPlugin } from "../../src/agents/pi/plugin.ts";
import { PLUGIN_HELPERS } from "../../src/agents/plugins/helpers.ts";
import { explain } from "../../src/sessions/explain.ts";
import { forExport } from "../../src/sessions/mirrored.ts";
import { rowSchema } from "../../src/store/row-schema.ts";
import { TestWorld } from "../support/world.ts";

function handlersOf(plugin, send) {
  const handlers = {};
  const on = (name, handler) => Object.assign(handlers, { [name]: handler });
  plugin({ send }, PLUGIN_HELPERS)({ on });
  return handlers;
}

const answer = (text) => ({
  role: "assistant",
  stopReason: "stop",
  content: [{ type: "text", text }],
});

const TURNS = {
  claude(send, text) {
    send({ session_id: "s", hook_event_name: "UserPromptSubmit" });
    send({ session_id: "s", hook_event_name: "Stop", last_assistant_message: text });
  },
  amp(send, text) {
    const on = handlersOf(ampPlugin, send);
    const thread = { id: "T-1" };
    on["agent.start"]({ thread });
    on["agent.end"]({ thread, status: "done", messages: [answer(text)] });
  },
  async opencode(send, text) {
    const hooks = await opencodePlugin({ send }, PLUGIN_HELPERS)({});
    const tell = (type, more) =>
      hooks.event({ event: { type, properties: { sessionID: "s", ...more } } });
    await tell("session.status", { status: { type: "busy" } });
    await tell("message.part.updated", { part: { type: "text", text, time: { end: 1 } } });
    await tell("message.updated", { info: { role: "assistant", finish: "stop" } });
    await tell("session.status", { status: { type: "idle" } });
  },
  async pi(send, text) {
    const on = handlersOf(piPlugin, send);
    const sessionManager = { getSessionId: () => "s", getSessionFile() {} };
    const context = { mode: "tui", sessionManager };
    for (const type of ["agent_start", "turn_end", "agent_settled"])
      await on[type]({ message: answer(text) }, context);
  },
};

describe.each(Object.keys(TURNS))("a reply of %s", (agent) => {
  it.each([
    ["a request", true, "Send me the PRIVATE log, and I'll go on."],
    ["an optional offer", false, "Fixed. Want me to add PRIVATE tests too?"],
  ])("that ends on %s is explained so, unquoted, also from a host", async (kind, counts, text) => {
    const world = new TestWorld();
    world.spawn(200, [agent]);
    const send = (event) =>
      world.hook(agent, null, JSON.parse(JSON.stringify(event)), { pid: 200 });
    await TURNS[agent](send, text);
    await world.pass(2000);
    expect(world.row).toMatchObject({ state: "done", needsAttention: counts });
    const sent = JSON.stringify(forExport(world.engine.withId(world.row.id)));
    const { evidence } = explain(rowSchema.parse(JSON.parse(sent)), world.row, world.now);
    expect(evidence).toContainEqual(expect.objectContaining({ what: `it ends on ${kind}` }));
    expect(sent).not.toContain("PRIVATE");
  });
});
