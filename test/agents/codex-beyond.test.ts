// Codex in editors and in older versions, and what its rollout tells in place of hooks.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { placeOf } from "../../src/engine/place.ts";
import { beginThreadInFiles } from "../support/codex-server.ts";
import { replay } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

let world;
beforeEach(() => {
  world = new TestWorld();
});

const stored = (session = world.row) => world.engine.withId(session.id);

/** A thread that runs in the process `pid`, with no shared server. */
function thread(id, pid) {
  const path = `.codex/sessions/rollout-${id}.jsonl`;
  const common = { session_id: id, cwd: world.project, transcript_path: join(world.home, path) };
  const self = {
    hook(event, payload = {}) {
      world.hook("codex", event, { ...common, ...payload }, { pid });
      return self;
    },
    line(type, payload = {}) {
      const timestamp = new Date(world.now++).toISOString();
      world.file(path, { timestamp, type: "event_msg", payload: { type, ...payload } }, "append");
      return self;
    },
    prompt: () => self.line("task_started").hook("UserPromptSubmit"),
    ask: (command) =>
      self.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command } }),
    name(thread_name) {
      world.file(".codex/session_index.jsonl", { id, thread_name }, "append");
      return self;
    },
  };
  return self;
}

function standalone() {
  world.spawn(200, ["codex", "--no-daemon"]);
  return thread("one", 200);
}

describe("an editor's own server", () => {
  it("gives each thread a row that leads to the editor, not to a terminal in the folder", async () => {
    world.spawn(100, ["code"], { parent: 1, tty: null, session: 100 });
    world.spawn(110, ["codex", "app-server"], { parent: 100, tty: null, session: 100 });
    world.spawn(200, ["codex"]);
    await world.pass(6000);
    thread("one", 110).prompt().ask("make");
    thread("two", 110).prompt();
    const threads = () => world.rows.filter(({ sessionId }) => sessionId);
    expect(threads().map((row) => [row.state, row.pid, placeOf(stored(row)).pid])).toEqual([
      ["blocked", null, 110],
      ["working", null, 110],
    ]);
    expect(world.snapshot.attention).toBe(1);
  });

  it("finds its threads with no hooks, leaves a script's alone, and ends them with it", async () => {
    world.spawn(110, ["codex", "app-server"], { parent: 1, tty: null, session: 110 });
    for (const originator of ["codex_vscode", "codex_exec"]) beginThreadInFiles(world, originator);
    await world.pass(6000);
    expect([world.row.state, placeOf(stored()).pid]).toEqual(["working", 110]);
    world.kill(110);
    await world.pass(2000);
    expect(world.row.state).toBe("crashed");
  });
});

describe("0.142.3, whose rollout states no errors", () => {
  const begin = () => standalone().prompt().line("user_message");
  const reply = (codex) => codex.line("message", { role: "assistant" });
  const tool = (codex) =>
    codex
      .line("function_call", { name: "exec_command", call_id: "c1" })
      .hook("PreToolUse", { tool_name: "Bash", tool_use_id: "c1" })
      .line("function_call_output", { call_id: "c1", output: "Process running with session ID 7" });

  it.each([
    ["the prompt", "errored", () => begin()],
    ["a tool's output", "errored", () => tool(reply(begin()))],
    ["an answer", "done", () => reply(begin())],
    ["an answer beside a command whose end it will not tell", "done", () => reply(tool(begin()))],
    ["Stop with an empty answer", "done", () => begin().hook("Stop")],
    ["a compaction", "done", () => reply(begin()).line("task_complete").line("task_started")],
  ])("takes a turn that ends on %s for %s", (_, state, turn) => {
    turn().line("task_complete");
    expect(world.row.state).toBe(state);
  });
});

describe("with no hook on tool calls", () => {
  it.each([
    ['text(await tools.exec_command({"cmd":"git push origin"}))', "running git push"],
    ['const r = await tools.exec_command({ cmd: "make \\"a b\\"" });', "running make"],
    ["await tools.exec_command({ cmd: `make` })", "running a command"],
    [
      'await tools.apply_patch("*** Begin Patch\\n*** Update File: a/cart.ts\\n")',
      "editing cart.ts",
    ],
    ["await tools.mcp__shop__deploy({})", "using an MCP tool"],
  ])("captions the script %s as %s", (input, caption) => {
    standalone().prompt().line("custom_tool_call", { name: "exec", call_id: "c1", input });
    expect(world.row.caption).toBe(caption);
  });

  it("clears a request at its own command's end, and at nothing else", async () => {
    const codex = standalone().prompt().ask("make");
    const ends = (command) =>
      codex.line("item_completed", {
        item: { type: "CommandExecution", id: command, command: ["bash", "-lc", command] },
      });
    await world.pass(30_000);
    codex.line("function_call", { name: "wait", call_id: "w" });
    ends("ls");
    expect(world.row.state).toBe("blocked");
    ends("make");
    expect(world.row.state).toBe("working");
  });

  it.each([/./, /file|server/])(
    "words a request under the shared server, from %s",
    async (only) => {
      const settings = { showText: true };
      const { checkpoints } = await replay("codex", "permission-approve", { only, settings });
      const request = { request: "wants to run sleep", requestText: "sleep 12" };
      expect(checkpoints[0].rows).toMatchObject([request]);
    },
  );

  it("takes a finish beside a running command for a finish", async () => {
    const { checkpoints } = await replay("codex", "background-command");
    expect(checkpoints[0].rows).toMatchObject([{ state: "background", unread: true }]);
  });
});

describe("the inbox", () => {
  it("takes a typed name, and neither shows nor stores an invented one", async () => {
    const codex = standalone().prompt().name("Fix the cart");
    await world.pass(6000);
    expect(JSON.stringify([world.row, stored()])).not.toContain("Fix the cart");
    codex.name("checkout");
    expect(world.row.name).toBe("checkout");
    expect(stored().surroundings.reopen.command).toEqual(["codex", "resume", "one"]);
    codex.line("task_complete");
    thread("two", 200).prompt();
    await world.pass(6000);
    expect([world.row.name, stored().surroundings.reopen.command.at(-1)]).toEqual(["shop", "two"]);
  });

  it.each([
    ["before the first prompt for typed", false, "checkout"],
    ["for invented although its rollout has not been read yet", true, "shop"],
  ])("takes a first name %s", async (_, prompted, name) => {
    const codex = world.spawn(200, ["codex", "--no-daemon"]);
    const time = world.now.toString(16).padStart(12, "0");
    const id = `${time.slice(0, 8)}-${time.slice(8)}-7000`;
    world.file(`.codex/thread-writer-locks/${id}.lock`, "");
    if (prompted) world.file(`.codex/sessions/2026/06/01/rollout-0-${id}.jsonl`, { payload: {} });
    await world.pass(100);
    thread(id, codex.pid).name("checkout");
    expect(world.row.name).toBe(name);
  });

  it("counts a reply that asks", () => {
    standalone().prompt().line("task_complete", { last_agent_message: "Done.\n\nShall I push?" });
    expect(world.row).toMatchObject({ state: "done", reason: "question", needsAttention: true });
  });

  it("tells both limits", async () => {
    const { world } = await replay("codex", "simple-turn-no-daemon", { until: 17_000 });
    expect(world.snapshot.limits).toMatchObject([
      { agent: "codex", usedPercent: 12.5, windowMinutes: 300 },
      { agent: "codex", usedPercent: 40, windowMinutes: 10_080 },
    ]);
  });

  it.each([
    ["Try again at 11:49 PM.", (now) => now.setHours(23, 49, 0, 0)],
    ["or try again at Jun 3rd, 2026 9:05 AM.", () => new Date(2026, 5, 3, 9, 5).getTime()],
    ["Try again later.", () => null],
  ])("tells when it can go on from %j", (message, timeOf) => {
    const error = { codex_error_info: "usage_limit_exceeded", message };
    standalone().prompt().line("task_complete", { error });
    const time = timeOf(new Date(world.now));
    const resetsAt = time && new Date(time).toISOString();
    expect(world.row).toMatchObject({ state: "errored", reason: "rate_limit", resetsAt });
  });
});

describe("the menu that follows a plan", () => {
  const [MENU, PROMPT] = ["plan.permission", "plan-refused.none"].map((name) =>
    readFileSync(join(import.meta.dirname, `../fixtures/screens/codex/${name}.txt`), "utf8"),
  );

  async function planned(screen) {
    const codex = standalone().prompt();
    world.screens.set(200, screen);
    codex.line("item_completed", { item: { type: "Plan" } }).line("task_complete");
    await world.pass(10_000);
  }

  it("counts through a look, and until it has closed", async () => {
    await planned(MENU);
    world.look(true);
    await world.pass(5000);
    world.look(false);
    expect(world.row).toMatchObject({ state: "blocked", reason: "plan", needsAttention: true });
    world.screens.set(200, PROMPT);
    await world.pass(3000);
    expect(world.row).toMatchObject({ state: "done", needsAttention: false });
  });

  it("does not count on if it never opened", async () => {
    await planned(PROMPT);
    expect(world.row).toMatchObject({ state: "done", needsAttention: false });
  });
});
