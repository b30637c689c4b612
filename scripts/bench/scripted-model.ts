// A model on loopback that has an agent run `true` so many times, and then ends the turn.

interface Event {
  type: string;
  [field: string]: unknown;
}

export interface ScriptedModel {
  url: string;
  /** How many calls it has asked for since this was last read. */
  takeCount(): number;
  stop(): void;
}

/** It speaks Anthropic's Messages API and OpenAI's Responses API, each as a stream of events. */
export function serveModel(calls: number): ScriptedModel {
  let count = 0;
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const eventsOf = APIS[new URL(request.url).pathname];
      if (!eventsOf) return new Response(null, { status: 404 });
      // A request that offers no tools is a side task, such as finding a title.
      const callsTool = /"(Bash|exec_command)"/.test(await request.text()) && count < calls;
      const events = eventsOf(callsTool ? `call_${++count}` : null);
      const body = events.map((each) => `event: ${each.type}\ndata: ${JSON.stringify(each)}\n\n`);
      return new Response(body.join(""), { headers: { "content-type": "text/event-stream" } });
    },
  });
  return {
    url: server.url.origin,
    takeCount() {
      const taken = count;
      count = 0;
      return taken;
    },
    stop: () => void server.stop(true),
  };
}

const APIS: Record<string, (call: string | null) => Event[]> = {
  "/v1/messages": (call) => {
    const usage = { input_tokens: 100, output_tokens: 10 };
    const id = `msg_${call ?? "end"}`;
    const message = { id, type: "message", role: "assistant", model: "m", content: [], usage };
    const content_block = call
      ? { type: "tool_use", id: call, name: "Bash", input: {} }
      : { type: "text", text: "" };
    const delta = call
      ? { type: "input_json_delta", partial_json: '{"command":"true"}' }
      : { type: "text_delta", text: "Done." };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
  "/v1/responses": (call) => {
    const response = { id: `response_${call ?? "end"}` };
    const item = call
      ? { type: "function_call", call_id: call, name: "exec_command", arguments: '{"cmd":"true"}' }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ];
  },
};
