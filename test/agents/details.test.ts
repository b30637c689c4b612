import { describe, expect, it } from "vitest";
import { captionOf } from "../../src/agents/facts.ts";
import { claudeIn } from "../support/claude.ts";
import { replay } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

const rowsAt = async (agent, scenario, options) =>
  (await replay(agent, scenario, options)).checkpoints.map(({ state, rows }) => ({
    ...rows[0],
    state,
  }));

describe("a caption", () => {
  it.each([
    ["cargo test --token SECRET", "running cargo test"],
    ["API_KEY=SECRET OTHER='a SECRET' /usr/bin/npm run deploy", "running npm run deploy"],
    ['KEY="a \\" SECRET" make', "running make"],
    ["cd /srv/SECRET && git push origin", "running git push"],
    ["sudo env A=SECRET docker build .", "running docker build"],
    ["git SECRET", "running git"],
    ["echo test", "running echo"],
    ["./deploy.sh SECRET", "running deploy.sh"],
    ["KEY=$(cat SECRET file) curl", "running a command"],
    ["KEY=`cat SECRET` curl", "running a command"],
    ["KEY=$'a SECRET' curl", "running a command"],
    ["KEY='unclosed SECRET", "running a command"],
    ["KEY=SECRET", "running a command"],
    ["# SECRET\nls", "running ls"],
  ])("of `%s` is “%s”", (command, caption) => expect(captionOf("Bash", { command })).toBe(caption));

  it.each([
    ["Edit", { file_path: "/src/filter.rs", new_string: "SECRET" }, "editing filter.rs"],
    [
      "apply_patch",
      { command: "*** Begin Patch\n*** Update File: src/cart.ts\n+SECRET" },
      "editing cart.ts",
    ],
    ["Read", { file_path: "C:\\shop\\notes.txt" }, "reading notes.txt"],
    ["Grep", { pattern: "SECRET" }, "searching"],
    ["WebFetch", { url: "https://SECRET" }, "browsing the web"],
    ["mcp__db__write", { path: "SECRET" }, "using an MCP tool"],
  ])("of %s names a file at most", (tool, input, caption) =>
    expect(captionOf(tool, input)).toBe(caption),
  );
});

describe("the fields, from the recordings", () => {
  it.each([
    ["claude", "running slow", 2, null],
    ["codex", "running sleep", 9, null],
    ["gemini", "running sleep", null, null],
    ["copilot", "running sleep", 2, null],
    ["opencode", "running sleep", null, 0.0084],
    ["pi", "running sleep", 1, 0.0084],
  ])(
    "%s has a caption until its turn ends, and the numbers that it reports",
    async (agent, caption, contextPercent, costUsd) => {
      const rows = await rowsAt(agent, "permission-approve");
      expect(
        rows
          .filter(({ state }) => state === "blocked" || state === "working")
          .map((row) => row.caption),
      ).toSatisfy((all) => all.every((each) => each === caption));
      expect(rows.at(-1)).toMatchObject({
        state: "done",
        caption: null,
        contextPercent,
        costUsd,
        title: null,
        lastReply: null,
      });
    },
  );

  it.each([
    ["claude", "question", "question"],
    ["claude", "plan-approval", "plan"],
    ["claude", "mcp-elicitation", "form"],
    ["claude", "agent-dialog", "dialog"],
    ["codex", "question", "question plan"],
    ["gemini", "question", "question"],
    ["copilot", "question", "question"],
    ["opencode", "question", "question"],
    ["pi", "question", "question"],
    ["pi", "dialog-while-idle", "dialog"],
  ])("%s/%s is blocked for the reason %s", async (agent, scenario, reasons) => {
    expect(
      (await rowsAt(agent, scenario))
        .flatMap(({ state, reason }) => (state === "blocked" ? reason : []))
        .join(" "),
    ).toBe(reasons);
  });

  it.each([
    ["claude", "queued-prompt", 9000],
    ["opencode", "queued-follow-up", 17_000],
    ["pi", "queued-follow-up", 9500],
  ])("%s counts a queued prompt until it is taken up", async (agent, scenario, until) => {
    expect((await replay(agent, scenario, { until })).world.row.queued).toBe(1);
    expect((await replay(agent, scenario)).world.row.queued).toBe(0);
  });

  it("gives the title alone with showTitles, stores it nowhere, and drops it when that is off", async () => {
    const settings = { showTitles: true };
    const { world } = await replay("claude", "rename", { settings });
    expect(world.row).toMatchObject({ title: "checkout-fix", lastReply: null });
    const titled = (await replay("claude", "interrupt-streaming", { settings })).world;
    expect(titled.row.title).toMatch(/checkout work/);
    const kept = [[...titled.engine.rows], [...titled.store.history(0)], titled.log];
    expect(JSON.stringify(kept)).not.toMatch(/checkout work/);
    titled.engine.configure({ ...titled.config, showTitles: false });
    expect(titled.engine.views()[0].session.title).toBeNull();
  });

  it("gives title and last reply to a user who opted in, and stores neither", async () => {
    const { world } = await replay("claude", "rename", { settings: { showText: true } });
    expect(world.row).toMatchObject({ title: "checkout-fix", lastReply: "Hello there." });
    expect(JSON.stringify([...world.engine.rows])).not.toMatch(/Hello there/);
    const titled = await replay("claude", "interrupt-streaming", { settings: { showText: true } });
    expect(titled.world.row.title).toMatch(/checkout work/);
    expect(JSON.stringify([...titled.world.engine.rows])).not.toMatch(/checkout work/);
  });

  it("marks a session that edits the file which a recorded one wrote", async () => {
    let file;
    const disturb = (hooks) => {
      file = hooks.find(({ payload }) => payload.tool_name === "Write").payload.tool_input
        .file_path;
      return hooks;
    };
    const { world } = await replay("claude", "plan-approval", { disturb });
    const { number } = world.row;
    expect(
      claudeIn(world).hook("PostToolUse", { tool_name: "Edit", tool_input: { file_path: file } })
        .row.collisions,
    ).toEqual([number]);
  });
});

it("takes Claude's live cost from its status line, and adds the sessions' costs up", () => {
  const world = new TestWorld();
  for (const id of ["a", "b"])
    claudeIn(world, { id })
      .prompt()
      .hook("StatusLine", {
        cost: { total_cost_usd: 0.1 },
        context_window: { used_percentage: 41.6 },
      });
  expect(world.rows[0]).toMatchObject({ costUsd: 0.1, contextPercent: 42, state: "working" });
  expect(world.snapshot.costUsd).toBe(0.2);
});

it("takes opencode's context fill from the model's limit", () => {
  const world = new TestWorld();
  const event = (type, properties) =>
    world.hook("opencode", null, { type, properties: { sessionID: "s", ...properties } });
  event("session.created");
  event("chat.params", { contextLimit: 100_000 });
  event("message.updated", {
    info: { role: "assistant", finish: "stop", tokens: { total: 25_000 } },
  });
  expect(world.row.contextPercent).toBe(25);
});
