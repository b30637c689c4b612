import { describe, expect, it } from "vitest";
import { requestFailed } from "../../src/agents/failures.ts";
import { reopeningOf } from "../../src/agents/resume.ts";
import { replay } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

const commandIn = (world, profiles = []) =>
  reopeningOf([...world.engine.rows][0], profiles)?.command;

describe("the command that resumes a crashed session", () => {
  it.each([
    ["gemini", "--resume"],
    ["copilot", "--resume"],
    ["opencode", "--session"],
    ["pi", "--session"],
    ["qwen", "--resume"],
    ["kimi", "--session"],
    ["grok", "--resume"],
  ])("is %s %s, with its id", async (agent, flag) => {
    const { world } = await replay(agent, "kill-9");
    expect(commandIn(world)).toEqual([agent, flag, world.row.sessionId]);
  });

  it.skipIf(process.platform === "win32")("names a profile that is not the default", async () => {
    const { world } = await replay("gemini", "kill-9");
    const command = commandIn(world, ["/default/.gemini", `${world.home}/.gemini`]);
    expect(command.slice(0, 3)).toEqual(["env", `GEMINI_CLI_HOME=${world.home}`, "gemini"]);
  });

  it("is not made from an id that reads as a flag", () => {
    const world = new TestWorld();
    world.hook("qwen", "UserPromptSubmit", { session_id: "--yolo" });
    expect(commandIn(world)).toBeUndefined();
  });
});

describe("a failed request", () => {
  it.each([
    [{ message: "[API Error: No capacity. Your quota will reset after 3h19m30s.]" }, 11_970],
    [{ code: "rate_limit", message: "Please try again in 2 hours. Please see the terms" }, 7200],
    [{ status: 429, message: "Please retry after 2733 seconds or sooner" }, 2733],
    [{ status: 429, message: "Please try again in a moment" }, undefined],
  ])("%j is a rate limit for %s s", (failure, seconds) => {
    const { cause, resetsAt } = requestFailed(failure, 1000);
    expect([cause, resetsAt]).toEqual(["rate_limit", seconds && 1000 + seconds * 1000]);
  });

  it("has no time of reset unless it is a limit", () => {
    const failure = { status: 503, code: "query", message: "Try again in 5 minutes" };
    expect(requestFailed(failure, 1000)).toEqual({
      kind: "ended",
      outcome: "errored",
      cause: "query",
    });
  });

  it.each(["gemini", "copilot", "kimi"])("tells when %s can go on", async (agent) => {
    const rewrite = (text) => text.replaceAll(/The scripted model \w+/g, "Quota resets in 2h");
    const { checkpoints } = await replay(agent, "api-error", { rewrite });
    const [row] = checkpoints.find(({ state }) => state === "errored").rows;
    expect(row.reason).toBe("rate_limit");
    expect((Date.parse(row.resetsAt) - Date.parse(row.since)) / 60_000).toBeCloseTo(120, 1);
  });

  it("has its cause in pi", async () => {
    const { checkpoints } = await replay("pi", "api-error");
    const [row] = checkpoints.find(({ state }) => state === "errored").rows;
    expect(row.reason).toBe("authentication_failed");
  });
});

it("names Copilot's session as the user did, and never by its first prompt", async () => {
  const rewrite = (text) => text.replaceAll("user_named: false", "user_named: true");
  const nameAfter = async (options) =>
    (await replay("copilot", "question", options)).world.row.name;
  expect([await nameAfter(), await nameAfter({ rewrite })]).toEqual(["shop", "Ask me"]);
});
