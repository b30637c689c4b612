// The shortest routes on which random walks of the real Claude Code found Beckon wrong. Each move
// writes what 2.1.358 was seen to write.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { BASH, claudeIn, said } from "../support/claude.ts";
import { TestWorld } from "../support/world.ts";

let world;
let claude;
let subagents;
let isDown;
beforeEach(() => {
  world = new TestWorld();
  claude = claudeIn(world, { pid: 200 }).status("idle");
  subagents = [];
  isDown = false;
});

const hook = (event, payload) => isDown || claude.hook(event, payload);
const model = (content, fields) =>
  claude.line({ type: "assistant", message: { content, ...fields } });
/** With a subagent at work, the status stays `busy` between turns, and is not written again. */
const status = (value) => subagents.length > 0 || claude.status(value);
const begin = () => claude.line(said("go on", { origin: { kind: "human" } }));
const marker = () => claude.line(said("[Request interrupted by user]"));

/** The user presses a key, and the pane then shows this screen, captured beside a subagent. */
function keyShows(name) {
  const path = join(import.meta.dirname, `../fixtures/screens/claude/subagent-${name}.none.txt`);
  world.screens.set(200, readFileSync(path, "utf8"));
  world.ttyTimes = { inputAt: world.now, outputAt: world.now };
}

function answer(text) {
  model([{ type: "text", text }], { stop_reason: "end_turn" });
  hook("Stop", { last_assistant_message: text, background_tasks: subagents });
  const running = { pendingBackgroundAgentCount: subagents.length };
  claude.line({ type: "system", subtype: "turn_duration", ...running });
  status("idle");
}

function ask(request) {
  claude.status("waiting", { waitingFor: "permission prompt" });
  hook("PermissionRequest", request);
}

const MOVES = {
  prompt: () => [status("busy"), hook("UserPromptSubmit", { prompt: "go on" }), begin()],
  answer: () => answer("Done."),
  "answer-asking": () => answer("Which name?"),
  fail() {
    claude.line({ type: "assistant", isApiErrorMessage: true });
    hook("StopFailure");
    status("idle");
  },
  escape: () => [marker(), hook("Interrupt"), status("idle")],
  "escape-before-a-token": () => [hook("Interrupt"), status("idle")],
  queue: () => claude.line({ type: "queue-operation", operation: "enqueue", content: "more" }),
  dequeue() {
    claude.line({ type: "queue-operation", operation: "dequeue" });
    begin();
    status("busy");
  },
  "wake-up": () => [begin(), status("busy")],
  "late-interrupt-hook": () => [status("idle"), status("busy"), hook("Interrupt")],
  subagent() {
    model([{ type: "tool_use", id: "call", name: "Agent", input: {} }]);
    const message = { content: [{ tool_use_id: "call" }] };
    claude.line({ type: "user", message, toolUseResult: { isAsync: true } });
    subagents.push({ id: "a1", type: "subagent" });
  },
  "end-subagent": () => [subagents.pop(), status("idle")],
  permission: () => ask(BASH),
  "subagent-permission": () => ask({ ...BASH, agent_id: "a1" }),
  busy: () => claude.status("busy"),
  "command-runs-on": () => claude.status("shell"),
  compact: () => [status("busy"), hook("PreCompact", { trigger: "manual" })],
  "end-compact"() {
    const compactMetadata = { trigger: "manual" };
    claude.line({ type: "system", subtype: "compact_boundary", compactMetadata });
  },
  "end-shell"() {
    for (const part of ["input", "stdout"]) claude.line(said(`<bash-${part}></bash-${part}>`));
    claude.line({ type: "api-request", querySource: "repl_main_thread" });
  },
  /** These leave no hook, line or status. */
  shell() {},
  cancel() {},
  key() {},
  wait() {},
  menu: () => claude.status("waiting", { waitingFor: "dialog open" }),
  "beckon-stop": () => world.stop(),
  "beckon-start": () => world.boot(world.store),
};

/** A move that ends in `~` is followed by the next within 100 ms. A screen follows a `:`. */
async function walk(route) {
  for (const move of route.split(" ")) {
    if (move.startsWith("beckon")) isDown = move === "beckon-stop";
    const [name, screen] = move.replace("~", "").split(":");
    if (screen) keyShows(screen);
    MOVES[name]();
    const ms = move.endsWith("~") ? 100 : 2000;
    if (isDown) world.now += ms;
    else await world.pass(ms);
  }
}

it.each([
  ["prompt subagent answer compact", "working"],
  ["prompt subagent answer compact end-compact", "background"],
  ["prompt subagent answer end-shell", "working"],
  ["prompt subagent answer beckon-stop end-shell beckon-start", "working"],
  ["prompt subagent escape end-shell", "working"],
  ["prompt subagent answer prompt escape-before-a-token end-shell", "working"],
  ["prompt subagent permission escape~ busy", "interrupted"],
  ["prompt subagent fail subagent-permission busy", "errored"],
  ["prompt subagent answer end-subagent beckon-stop busy beckon-start", "working"],
  ["prompt fail command-runs-on", "errored"],
  ["prompt beckon-stop escape-before-a-token menu beckon-start", "interrupted"],
  ["prompt answer command-runs-on menu", "background"],
  ["prompt menu", "blocked"],
  ["prompt menu beckon-stop beckon-start", "blocked"],
  ["prompt queue fail", "errored"],
])("%s: %s", async (route, state) => {
  await walk(route);
  expect(world.row.state).toBe(state);
});

it.each([
  "prompt queue fail~ dequeue",
  "prompt queue answer-asking~ dequeue",
  "prompt queue late-interrupt-hook~ dequeue",
  "prompt fail~ wake-up",
  "prompt answer-asking~ wake-up",
])("%s: works throughout, with no flicker", async (route) => {
  await walk(route);
  expect(world.timeline.map((step) => step.said).slice(-2)).toEqual(["ready", "working"]);
});

describe("beside a subagent, where only the screen tells", () => {
  beforeEach(() => keyShows("thinking"));

  it.each([
    ["escape shell:shell", "working"],
    ["fail shell:shell", "working"],
    ["answer shell:shell-output", "working"],
    ["answer shell:shell end-shell:thinking answer:waiting", "background"],
    ["answer shell:shell end-shell:thinking answer:waiting shell:shell", "working"],
    ["fail shell:shell cancel:cancelled", "errored"],
    ["answer shell:shell cancel:streaming-draft", "background"],
    ["answer shell:shell beckon-stop cancel:cancelled beckon-start", "background"],
    ["answer compact:compacting", "working"],
    ["answer compact:compacting cancel:cancelled", "interrupted"],
    ["answer compact:compacting cancel:cancelled wait menu", "interrupted"],
    ["answer beckon-stop compact:compacting beckon-start", "working"],
    ["answer beckon-stop compact:compacting beckon-start end-compact:waiting", "background"],
    ["beckon-stop escape-before-a-token:cancelled beckon-start", "interrupted"],
    ["key:streaming", "working"],
    ["key:streaming-draft", "working"],
    ["answer:waiting key:viewed", "background"],
  ])("%s: %s", async (route, state) => {
    await walk(`prompt subagent ${route} wait`);
    expect(world.row.state).toBe(state);
  });

  it.each([
    ["key:waiting~ wait~ wait~ wait~ wait~ wait~ wait~ answer", ["working", "background"]],
    ["fail shell:shell key:waiting~ end-compact", ["errored", "working", "background"]],
  ])("%s: waits for the transcript", async (route, states) => {
    await walk(`prompt subagent ${route} wait`);
    const said = world.timeline.map((step) => step.said.replace("!", ""));
    expect(said.slice(-states.length)).toEqual(states);
  });

  it("holds back a stored failure at a start until the pane is read", async () => {
    await walk("prompt subagent fail:waiting beckon-stop shell:shell");
    world.boot(world.store);
    expect(world.engine.hasCaughtUp).toBe(false);
    await world.pass(1000);
    expect([world.engine.hasCaughtUp, world.row.state]).toEqual([true, "working"]);
  });

  it("reads nothing while no key is pressed", async () => {
    await walk("prompt subagent answer:waiting");
    await world.pass(15_000);
    const readings = world.screenReadings;
    world.animated = true;
    await world.pass(120_000);
    expect(world.screenReadings).toBe(readings);
  });

  it("reads nothing with no subagent", async () => {
    await walk("prompt");
    const readings = world.screenReadings;
    await walk("key:thinking answer:waiting key:waiting");
    expect(world.screenReadings).toBe(readings);
  });
});

it("takes no status for quiet that a subagent keeps busy", async () => {
  await walk("prompt subagent answer prompt answer prompt answer");
  expect(world.engine.health().claude.quiet).toEqual([]);
});

it("does not take a reply from a hook that arrives after a later compaction", async () => {
  claude.status("busy").line(said("go on", { origin: { kind: "human" }, promptId: "p1" }));
  await walk("beckon-stop answer-asking compact end-compact beckon-start");
  claude.hook("Stop", { prompt_id: "p1", last_assistant_message: "Which name?" }).status("idle");
  await world.pass(2000);
  expect(world.row).toMatchObject({ state: "done", needsAttention: false });
});

it("knows a late Interrupt of the turn that a shell line began", async () => {
  claude.status("busy").line(said("<bash-input>make</bash-input>", { promptId: "p1" }));
  claude.line({ type: "api-request", querySource: "repl_main_thread" });
  await walk("escape wake-up");
  claude.hook("Interrupt", { prompt_id: "p1" });
  await world.pass(2000);
  expect(world.row.state).toBe("working");
});

it("takes no request from a hook that arrives after its approval", async () => {
  await walk("prompt");
  model([{ type: "tool_use", id: "call", name: "Bash", input: BASH.tool_input }]);
  claude.line({ type: "call-started", toolUseId: "call" });
  await world.pass(2000);
  claude.hook("PermissionRequest", { ...BASH, tool_use_id: undefined });
  expect(world.row.state).toBe("working");
});

it("stays with the status file's conversation when hooks of a cleared one arrive late", async () => {
  await world.pass(2000);
  const file = { sessionId: "s3", sessionSince: world.now };
  claude.status("idle", file);
  await world.pass(2000);
  claude.id = "s2";
  claude.hook("SessionStart", { source: "clear" }).hook("SessionEnd", { reason: "clear" });
  claude.id = "s3";
  claude.status("busy", file);
  begin();
  await world.pass(2000);
  claude.hook("StopFailure").status("idle", file);
  await world.pass(2000);
  expect(world.row).toMatchObject({ sessionId: "s3", state: "errored" });
});
