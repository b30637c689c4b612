import * as fs from "node:fs";
import { relative } from "node:path";
import { expect, it } from "vitest";
import { replay } from "../support/replay.ts";

it.each(["claude", "codex", "gemini", "copilot", "grok", "kimi", "qwen", "pi"])(
  "takes no line that %s writes again for new work",
  async (agent) => {
    const { world } = await replay(agent, "interrupt-tool");
    const { state, id } = world.row;
    const { transcript } = world.engine.withId(id).conversations.at(-1).details;
    for (const line of fs.readFileSync(transcript, "utf8").trim().split("\n")) {
      world.file(relative(world.home, transcript), line, "append");
      await world.pass(1000);
      expect(world.row.state, line).toBe(state);
    }
  },
);
