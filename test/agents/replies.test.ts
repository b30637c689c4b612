// What the agents said and asked, from their recordings.
import { describe, expect, it } from "vitest";
import { replay } from "../support/replay.ts";

const SIMPLE_REPLY = /(Hello from the shop|All finished|Hello there)\./g;
const asQuestion = (text) => text.replaceAll(SIMPLE_REPLY, "$1, or **shall I go on?**");
const firstFinish = ({ checkpoints }) => checkpoints.find(({ state }) => state === "done").rows[0];

describe.each(["gemini", "copilot", "opencode", "pi", "qwen", "kimi", "grok"])("%s", (agent) => {
  it("counts for a reply that ends on a question, and keeps none of it", async () => {
    const played = await replay(agent, "simple-turn", { rewrite: asQuestion });
    expect(firstFinish(played)).toMatchObject({
      reason: "question",
      needsAttention: true,
      lastReply: null,
    });
    expect(JSON.stringify(played.checkpoints)).not.toContain("shall I");
  });

  it("is only unread after a plain reply", async () => {
    const finish = firstFinish(await replay(agent, "simple-turn"));
    expect(finish).toMatchObject({ reason: null, needsAttention: false, unread: true });
  });
});

describe("for a user who opted in", () => {
  const settings = { showText: true };
  const blockOf = async (agent, scenario) =>
    (await replay(agent, scenario, { settings })).checkpoints.find(
      ({ state }) => state === "blocked",
    ).rows[0];

  it.each([
    ["gemini", "sleep 10 && touch built"],
    ["copilot", "sleep 10 && touch built"],
    ["qwen", "./slow 9"],
    ["kimi", "./slow 9"],
    ["grok", "./slow 9"],
  ])("%s shows the command and the question that it waits on", async (agent, command) => {
    expect(await blockOf(agent, "permission-approve")).toMatchObject({
      reason: "permission",
      request: expect.stringMatching(/^wants to run (sleep|slow)$/),
      requestText: command,
    });
    expect(await blockOf(agent, "question")).toMatchObject({
      reason: "question",
      requestText: "Which colour for the button?",
    });
  });

  it.each(["gemini", "copilot", "opencode", "pi", "qwen", "kimi", "grok"])(
    "%s leaves no request and no reply in what is stored",
    async (agent) => {
      const { checkpoints } = await replay(agent, "question");
      for (const state of ["blocked", "done"]) {
        const { t, holdsMs } = checkpoints.find((each) => each.state === state);
        const { world } = await replay(agent, "question", { settings, until: t + holdsMs });
        expect(JSON.stringify([...world.engine.rows])).not.toMatch(/colour|database|All finished/i);
      }
    },
  );

  it.each(["gemini", "copilot", "pi", "qwen", "kimi", "grok"])(
    "%s shows the end of its reply",
    async (agent) => {
      const rewrite = (text) => text.replaceAll(SIMPLE_REPLY, `${"Well, ".repeat(40)}the end.`);
      const { lastReply } = firstFinish(await replay(agent, "simple-turn", { settings, rewrite }));
      expect(lastReply).toMatch(/^….{100,160}, the end\.$/);
    },
  );
});
