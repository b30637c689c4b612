// An agent's next version may stop writing a file, or write it in words that Beckon does not know.

import { describe, expect, it, onTestFinished, vi } from "vitest";
import { agentNamed } from "../../src/agents/catalog.ts";
import { QuietSources } from "../../src/engine/quiet-sources.ts";
import { claudeIn, said } from "../support/claude.ts";
import { replay } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

const SOURCES = ["hook", "transcript", "status"];

describe.each(SOURCES)("when Claude's %s goes quiet", (quiet) => {
  it("says so until it speaks again, and rests the state on the others", async () => {
    const world = new TestWorld();
    const claude = claudeIn(world, { pid: 200 }).status("idle");
    const answer = { role: "assistant", stop_reason: "end_turn", content: [] };
    let turns = 0;
    async function turn(silent) {
      const [hook, transcript, status] = SOURCES.map((source) =>
        source === silent ? null : claude,
      );
      const id = `turn ${++turns}`;
      await world.pass(1000);
      hook?.hook("UserPromptSubmit", { prompt: id, prompt_id: id });
      transcript?.line(said(id, { promptId: id }));
      status?.status("busy");
      await world.pass(10_000);
      const midTurn = world.row.state;
      transcript?.line({ type: "assistant", message: answer });
      hook?.hook("Stop", { prompt_id: id });
      transcript?.line({ type: "system", subtype: "turn_duration" });
      status?.status("idle");
      await world.pass(2000);
      return [world.engine.health().claude.quiet, midTurn, world.row.state];
    }
    expect(await turn()).toEqual([[], "working", "done"]);
    expect((await turn(quiet))[0]).toEqual([]);
    expect((await turn(quiet))[0]).toEqual([quiet]);
    expect(await turn(quiet)).toEqual([[quiet], "working", "done"]);
    expect(await turn()).toEqual([[], "working", "done"]);
  });
});

describe.each([
  ["codex", "compact"],
  ["codex", "resume"],
  ["pi", "compact"],
  ["copilot", "interrupt-early"],
  ["gemini", "interrupt-streaming"],
  ["copilot", "interrupt-streaming"],
  ["grok", "api-error"],
  ["kimi", "api-error"],
])("in two turns of the real %s", (agent, scenario) => {
  it("each source that is expected speaks", async () => {
    const verdicts = vi.spyOn(QuietSources.prototype, "of");
    onTestFinished(() => verdicts.mockRestore());
    await replay(agent, scenario);
    expect(agentNamed(agent).tellOfEachTurn).toContain("transcript");
    expect(verdicts).toHaveBeenCalled();
    expect(verdicts.mock.results.flatMap(({ value }) => value)).toEqual([]);
  });
});
