import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";

const MARK = "XYZZY7731";
const command = `TOKEN=${MARK} curl ${MARK} --header "${MARK}"`;

/** They read the notifications from a stand-in for notify-send, which only Linux runs. */
const it = test.runIf(process.platform === "linux");

describeWith({ curl: "curl", sh: "dash" }, "with the default settings", () => {
  it("no prompt, reply, output, argument or variable gets into a file, log, response, notification or push", async () => {
    const seen = [];
    const phone = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: async (request) => Response.json(seen.push(`push ${await request.text()}`)),
    });
    onTestFinished(() => phone.stop(true));
    const bin = tempFolder();
    fs.writeFileSync(join(bin, "notify-send"), `#!/bin/sh\necho "$@" >>"${bin}/notices"\n`, {
      mode: 0o755,
    });
    const beckon = new Beckon({ PATH: `${bin}:${process.env.PATH}`, API_KEY: MARK });
    await beckon
      .configure({
        notifier: "node-notifier",
        push: { after: "1s", webhook: { url: phone.url.href } },
      })
      .start();

    const hook = (agent, event, payload) =>
      Bun.spawn([join(beckon.env.BECKON_HOME, "hook"), agent, event], {
        env: beckon.env,
        stdin: Buffer.from(JSON.stringify(payload)),
      }).exited;
    const lines = (path, ...all) =>
      beckon.write(
        path,
        all.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join(""),
      );
    const text = [{ type: "text", text: MARK }];
    const said = {
      prompt: MARK,
      last_assistant_message: MARK,
      prompt_response: MARK,
      message: MARK,
      tool_response: MARK,
      error: MARK,
    };
    const tool = {
      tool_name: "Bash",
      tool_input: { command, description: MARK },
      toolName: "bash",
      toolArgs: { command },
    };
    const sessions = {
      claude: [
        lines(
          ".claude/projects/a/s.jsonl",
          { type: "ai-title", aiTitle: MARK },
          { type: "assistant", message: { content: text, stop_reason: "end_turn" } },
          `{"cut off ${MARK}`,
        ),
        [
          "UserPromptSubmit",
          "PostToolUse",
          "Stop",
          "StopFailure",
          "PreToolUse",
          "PermissionRequest",
        ],
      ],
      codex: [
        lines(".codex/sessions/r.jsonl", {
          type: "event_msg",
          payload: { type: "task_complete", last_agent_message: MARK },
        }),
        ["Stop", "PreToolUse", "PermissionRequest"],
      ],
      gemini: [
        lines(
          ".gemini/tmp/a/chats/s.jsonl",
          { type: "gemini", content: MARK },
          { type: "error", content: `[API Error: ${MARK}]` },
        ),
        ["BeforeAgent", "AfterAgent", "BeforeTool"],
      ],
      copilot: [undefined, ["userPromptSubmitted", "preToolUse"]],
    };
    for (const [agent, [transcript_path, events]] of Object.entries(sessions)) {
      for (const event of events)
        await hook(agent, event, {
          session_id: agent,
          cwd: beckon.home,
          transcript_path,
          ...said,
          ...tool,
        });
    }
    await hook("opencode", "x", {
      type: "permission.asked",
      properties: { sessionID: "o", permission: "bash", patterns: [MARK], metadata: { command } },
    });
    await hook("pi", "x", {
      type: "tool_execution_start",
      toolName: "bash",
      args: { command },
      text: MARK,
      ctx: { sessionId: "p" },
    });
    seen.push(
      await (
        await beckon.request("/hooks/claude", { method: "POST", body: `{"prompt": ${MARK}` })
      ).text(),
    );

    expect((await beckon.rows()).map(({ caption }) => caption)).toEqual(
      Array(6).fill("running curl"),
    );
    await eventually(() => expect(seen.join()).toContain("push "));
    await eventually(() =>
      expect(fs.readFileSync(join(bin, "notices"), "utf8")).toContain("need attention"),
    );
    const explained = (await beckon.rows()).map(({ id }) => `/v1/sessions/${id}/explain`);
    for (const path of ["/v1/sessions", "/v1/stats", "/v1/timeline", "/v1/health", ...explained])
      seen.push(await (await beckon.request(path)).text());
    await beckon.stop("SIGKILL");
    seen.push(
      await beckon.output,
      fs.readFileSync(join(bin, "notices"), "utf8"),
      ...filesOf(beckon),
    );
    expect(seen.join()).toContain("running curl");
    expect(seen.filter((each) => each.includes(MARK))).toEqual([]);
  });
});

describeWith({ sh: "dash" }, "a question, a request and a failure", () => {
  it.each([false, true])(
    "with showText %s reach the screen only by that, and never a file, log or push",
    async (showText) => {
      const pushes = [];
      const phone = Bun.serve({
        hostname: "127.0.0.1",
        port: 0,
        fetch: async (request) => Response.json(pushes.push(await request.text())),
      });
      onTestFinished(() => phone.stop(true));
      const bin = tempFolder();
      const script = `#!/bin/sh\necho "$@" >>"${bin}/notices"\n`;
      fs.writeFileSync(join(bin, "notify-send"), script, { mode: 0o755 });
      const push = { after: "1s", finishes: true, webhook: { url: phone.url.href } };
      const beckon = new Beckon({ PATH: `${bin}:${process.env.PATH}` });
      await beckon.configure({ showText, notifier: "node-notifier", push }).start();
      const turns = {
        asks: ["Stop", { last_assistant_message: `Shall I send ${MARK}?` }],
        finishes: ["Stop", { last_assistant_message: `I sent ${MARK}.` }],
        fails: ["StopFailure", { error: "rate_limit", last_assistant_message: MARK }],
        blocks: ["PermissionRequest", { tool_name: "Bash", tool_input: { command } }],
      };
      for (const [session_id, [event, payload]] of Object.entries(turns)) {
        await beckon.post("/hooks/claude/UserPromptSubmit", { session_id, prompt: MARK });
        await beckon.post(`/hooks/claude/${event}`, { session_id, ...payload });
      }
      const pushed = () => pushes.flatMap((body) => JSON.parse(body).sessions);
      await eventually(() => expect(pushed()).toHaveLength(4));
      const notices = () => fs.readFileSync(join(bin, "notices"), "utf8");
      await eventually(() => expect(notices()).toContain("need attention"));
      const shown = [notices(), JSON.stringify(await beckon.snapshot())];
      expect(shown.map((text) => text.includes(MARK))).toEqual([showText, showText]);

      await beckon.post("/v1/dismiss");
      const kept = [...pushes];
      for (const path of ["/v1/stats", "/v1/timeline", "/v1/health"])
        kept.push(await (await beckon.request(path)).text());
      await beckon.stop("SIGKILL");
      kept.push(await beckon.output, ...filesOf(beckon));
      expect(kept.filter((text) => text.includes(MARK))).toEqual([]);
    },
  );
});

function filesOf(beckon) {
  return fs
    .readdirSync(beckon.env.BECKON_HOME, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => fs.readFileSync(join(parentPath, name), "latin1"));
}
