// Claude beyond one agent in one terminal: sandboxes, daemons, editors, moves and lost files.
import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { placeOf } from "../../src/engine/place.ts";
import { BASH, claudeIn, said } from "../support/claude.ts";
import { replay } from "../support/replay.ts";
import { onWindows } from "../support/systems.ts";
import { TestWorld } from "../support/world.ts";

const REQUEST = { ...BASH, tool_use_id: undefined };
const WAITING = { waitingFor: "permission prompt" };
let world;
beforeEach(() => {
  world = new TestWorld();
});

const stored = (session = world.row) => world.engine.withId(session.id);
const fault = () => world.engine.health().claude.faults.status;
const answer = (content, stop_reason) => ({ type: "assistant", message: { content, stop_reason } });
const calls = (id, name, input) => answer([{ type: "tool_use", id, name, input }], "tool_use");
const returns = (id) => ({ type: "user", message: { content: [{ tool_use_id: id }] } });

describe("other pids", () => {
  const sandboxed = (outer, id) => {
    world.spawn(outer, ["claude"], { innerPids: [2], tty: `/dev/pts/${outer}` });
    const inner = claudeIn(world, { id, pid: 2 });
    world.kill(2);
    return (status, fields) => inner.status(status, { procStart: `${outer}0`, ...fields });
  };

  // These sandboxes are Linux's.
  it.skipIf(onWindows)(
    "binds a status file that names a sandbox's pid, with no hooks",
    async () => {
      sandboxed(300, "s1")("waiting", WAITING);
      await world.pass(6000);
      expect(world.row).toMatchObject({ pid: 300, sessionId: "s1", state: "blocked" });
    },
  );

  it("believes no status from a file that two sandboxes write", async () => {
    sandboxed(300, "s1")("idle");
    sandboxed(301, "s2")("waiting", WAITING);
    await world.pass(6000);
    expect(world.rows.map(({ state }) => state)).not.toContain("blocked");
  });
});

describe("daemons", () => {
  function job(pid, jobId) {
    world.spawn(90, ["claude", "daemon", "run"], { parent: 1, tty: null, session: 90 });
    const host = ["claude bg-pty-host", "--bg-pty-host"];
    world.spawn(pid + 1000, host, { parent: 90, tty: null, session: pid + 1000 });
    const claude = claudeIn(world, { id: `${jobId}-session`, pid });
    const own = { parent: pid + 1000, session: pid, tty: "/dev/pts/9" };
    world.spawn(pid, ["claude bg-spare", "--bg-spare"], own);
    const base = { kind: "bg", entrypoint: "cli", jobId, name: "the prompt" };
    return { claude, status: (status, fields) => claude.status(status, { ...base, ...fields }) };
  }

  it("gives a job one row and one count, and none to the daemon, a spare or the list", async () => {
    const spare = job(310, "bbbb");
    spare.status("idle", { spare: true, unwatched: true });
    spare.claude.hook("SessionStart", { source: "startup" });
    const { claude, status } = job(300, "aaaa");
    status("waiting", { ...WAITING, unwatched: true });
    claude.hook("PermissionRequest", REQUEST);
    claudeIn(world, { id: "list", pid: 200, args: ["agents"] }).hook("Notification", {
      notification_type: "agent_needs_input",
    });
    await world.pass(6000);
    expect(world.row).toMatchObject({ pid: 300, name: "shop", headless: false, parent: null });
    expect(world.snapshot.attention).toBe(1);
    status("busy");
    await world.pass(1000);
    expect(world.snapshot.attention).toBe(0);
  });

  it("leads to the terminal that is attached, and else gives the command", async () => {
    const { status } = job(300, "aaaa");
    status("waiting", { ...WAITING, unwatched: true });
    expect(placeOf(stored())).toBeNull();
    expect(stored().surroundings.reopen).toEqual({
      command: ["claude", "attach", "aaaa"],
      startsAgent: false,
    });
    world.spawn(200, ["claude", "attach", "other"], { tty: "/dev/pts/2" });
    world.spawn(201, ["claude", "attach", "aaaa"], { tty: "/dev/pts/3" });
    status("waiting", WAITING);
    expect(placeOf(stored())).toMatchObject({ pid: 201, tty: "/dev/pts/3" });
    world.kill(201);
    status("waiting", { ...WAITING, unwatched: true });
    expect(placeOf(stored())).toBeNull();
  });

  it("keeps the row, and finds its terminal again, after the left arrow", async () => {
    const { world, checkpoints } = await replay("claude", "left-arrow");
    expect(checkpoints.map(({ rows }) => rows.map(({ number }) => number))).toEqual(
      Array(4).fill([101]),
    );
    expect(world.row.unread).toBe(true);
    expect(placeOf(world.engine.withId(world.row.id)).pid).toBe(checkpoints[0].rows[0].pid);
  });

  it("takes the row from a parked terminal whose job never shows", async () => {
    claudeIn(world, { pid: 200 }).status("busy").status("busy", { parkedJobId: "gone" });
    await world.pass(20_000);
    expect(world.rows).toEqual([]);
  });

  it("counts a job once on a host that has only hooks", () => {
    const env = { CLAUDE_CODE_SESSION_ATTENDED: "0", CLAUDE_CODE_ENTRYPOINT: "cli" };
    const on = (id) => claudeIn(world, { id, host: "devbox" });
    world.engine.link("devbox", true);
    on("spare").hook("SessionStart", { source: "startup" }, env);
    on("job").hook("PermissionRequest", REQUEST, env);
    const message = "build it needs your input: approve Bash";
    on("list").hook("Notification", { notification_type: "agent_needs_input", message });
    expect(world.row).toMatchObject({ sessionId: "job", needsAttention: true });
  });
});

describe("editors and the SDK", () => {
  const inEditor = (entrypoint) => {
    world.spawn(100, ["code"], { parent: 1, tty: null, session: 100 });
    const process = { parent: 100, tty: null, session: 100 };
    const args = ["--print", "--input-format", "stream-json"];
    const claude = claudeIn(world, { pid: 200, args, process });
    return { claude, status: (status, more) => claude.status(status, { entrypoint, ...more }) };
  };
  async function ask({ claude, status }) {
    status("busy");
    claude.prompt();
    await world.pass(1000);
    claude.hook("Stop", { last_assistant_message: "Shall I push?" });
    status("idle");
    await world.pass(1000);
  }

  it("counts an extension's conversation, and leads to its process", async () => {
    await ask(inEditor("claude-vscode"));
    expect(world.row).toMatchObject({ headless: false, needsAttention: true });
    expect(placeOf(stored())).toMatchObject({ pid: 200, tty: null });
  });

  it("keeps a script silent until it has waited for a person", async () => {
    const sdk = inEditor("sdk-ts");
    await ask(sdk);
    expect(world.row).toMatchObject({ headless: true, needsAttention: false });
    sdk.status("waiting", WAITING);
    await world.pass(5000);
    expect(world.snapshot.attention).toBe(1);
    await ask(sdk);
    expect(world.row).toMatchObject({ headless: false, needsAttention: true });
  });
});

describe("moves", () => {
  it.each([/file/, /hook/, /./])("follows a worktree, and no `cd`, from %s", async (only) => {
    const { world } = await replay("claude", "worktree", { only });
    const cwd = join(world.project, ".claude/worktrees/cart");
    expect(world.row).toMatchObject({ state: "done", inferred: false, cwd });
  });
});

describe("lost files", () => {
  it("still blocks, and clears by the transcript, after the status file is deleted", async () => {
    const claude = claudeIn(world, { pid: 200 }).status("busy").prompt();
    world.file(".claude/sessions/200.json", null);
    await world.pass(1000);
    claude.hook("PermissionRequest", REQUEST).line(calls("t1", "Bash", BASH.tool_input));
    await world.pass(20_000);
    expect(world.row.state).toBe("blocked");
    claude.line({ type: "call-started", toolUseId: "t1" });
    expect(world.row).toMatchObject({ state: "working", caption: "running cargo test" });
    world.kill(200);
    await world.pass(2000);
    expect(world.row.state).toBe("crashed");
  });

  // It needs a symbolic link of POSIX.
  it.skipIf(onWindows)(
    "blocks while the folder is unreadable, and names it until it is fixed",
    async () => {
      const claude = claudeIn(world, { pid: 200 }).status("idle");
      const folder = join(world.home, ".claude/sessions");
      // A link to itself is unreadable for root too.
      fs.renameSync(folder, `${folder}.away`);
      fs.symlinkSync(folder, folder);
      await world.pass(1000);
      claude.hook("PermissionRequest", REQUEST);
      await world.pass(20_000);
      expect([world.row.state, fault()]).toEqual(["blocked", `${folder} cannot be read (ELOOP)`]);
      fs.rmSync(folder);
      fs.renameSync(`${folder}.away`, folder);
      await world.pass(6000);
      expect([world.row.state, fault(), world.engine.health().claude.faults.adapter]).toEqual([
        "blocked",
        undefined,
        undefined,
      ]);
    },
  );
});

describe("false finishes", () => {
  /** Writes a transcript line by line, each at its own time, beside the status file. */
  async function play(name, statusAtEnd) {
    const claude = claudeIn(world, { pid: 200 }).status("busy");
    const text = fs.readFileSync(
      join(import.meta.dirname, `../fixtures/transcripts/${name}.jsonl`),
    );
    for (const line of Bun.JSONL.parse(text.toString())) {
      await world.pass(Date.parse(line.timestamp) - world.now);
      if (line.type === "user") claude.status("busy");
      claude.line(line);
      if (line.subtype === "turn_duration") claude.status(statusAtEnd);
    }
    await world.pass(10_000);
  }

  it("stays errored when the turn's duration follows the error", async () => {
    await play("claude-error-then-duration", "idle");
    expect(world.row.state).toBe("errored");
    expect(world.notices.flatMap((notice) => notice?.states ?? [])).toEqual(["errored"]);
  });

  it("waits for a workflow before it announces a finish", async () => {
    await play("claude-workflow-pending", "busy");
    expect(world.row).toMatchObject({ state: "background", unread: false });
    expect(world.notices).toEqual([]);
  });

  it("times a skill's turn from its own start", async () => {
    await play("claude-skill-turn", "idle");
    const [{ evidence }] = stored().conversations;
    expect(world.row.state).toBe("done");
    expect(evidence.end.at - evidence.promptedAt).toBeCloseTo(6050, -1);
    expect(world.notices).toEqual([]);
  });
});

describe("stuck", () => {
  const team = (...ids) => ({
    background_tasks: ids.map((id) => ({ id, type: "teammate", status: "running" })),
  });

  it("finishes once every listed teammate is idle, and waits for one that was woken", async () => {
    const claude = claudeIn(world).prompt();
    const stateAfter = async (event, payload) => {
      claude.hook(event, payload);
      await world.pass(1000);
      return world.row.state;
    };
    expect(await stateAfter("Stop", team("t1", "t2"))).toBe("background");
    expect(await stateAfter("TeammateIdle", { teammate_name: "ann" })).toBe("background");
    expect(await stateAfter("TeammateIdle", { teammate_name: "bob" })).toBe("done");
    claude.prompt();
    expect(await stateAfter("Stop", team("t1", "t2"))).toBe("done");
    claude.prompt().hook("PreToolUse", { tool_name: "SendMessage", tool_input: { to: "ann" } });
    expect(await stateAfter("Stop", team("t1", "t2"))).toBe("background");
  });

  it.each([{}, { origin: { kind: "human" } }])(
    "opens no turn on a shell line (%j)",
    async (fields) => {
      const claude = claudeIn(world, { pid: 200 }).status("idle");
      claude.status("busy").line(said("<bash-input>ls</bash-input>", fields));
      await world.pass(200);
      claude.line(said("<bash-stdout>a</bash-stdout>", fields)).status("idle");
      await world.pass(2000);
      expect(world.row.state).toBe("ready");
    },
  );

  it("times the model's answer to a shell line by itself", async () => {
    const claude = claudeIn(world, { pid: 200 }).status("idle");
    for (const line of ["hello", "<bash-input>ls</bash-input>"]) {
      await world.pass(600_000);
      claude.status("busy").line(said(line)).line(answer("Done.", "end_turn"));
      claude.line({ type: "system", subtype: "turn_duration" }).status("idle");
    }
    await world.pass(10_000);
    expect([world.row.state, world.notices]).toEqual(["done", []]);
  });
});

describe("a busy session's transcript", () => {
  const INTERRUPT = { type: "user", message: { content: "[Request interrupted by user]" } };
  const isWatched = () => [...world.watches].some(({ path }) => /projects.+\.jsonl$/.test(path));

  it("wakes nobody, and is read within a second", async () => {
    const claude = claudeIn(world, { pid: 200 }).status("busy").prompt();
    claude.line(calls("t", "Bash", { command: "make" }));
    expect(isWatched()).toBe(false);
    await world.pass(1000);
    expect(claude.row.caption).toBe("running make");
  });

  it("is read at once when the status changes, and at each write after that", async () => {
    const claude = claudeIn(world, { pid: 200 }).status("busy").prompt();
    claude.line(calls("t", "Bash", { command: "make" })).status("waiting", WAITING);
    expect(claude.row).toMatchObject({ state: "blocked", caption: "running make" });
    await world.pass(100);
    claude.line(INTERRUPT);
    expect(claude.row.state).toBe("interrupted");
  });

  it("is watched again when the status file goes", () => {
    claudeIn(world, { pid: 200 }).status("busy").prompt();
    world.file(".claude/sessions/200.json", null);
    expect(isWatched()).toBe(true);
  });
});

describe("what a row tells with no hook on tool calls", () => {
  it("takes a subagent's captions and edits from its own transcript", async () => {
    const input = { file_path: join(world.project, "cart.ts") };
    const other = claudeIn(world, { id: "s2", pid: 201 }).status("busy");
    other.line(calls("e0", "Edit", input)).line(returns("e0"));
    const claude = claudeIn(world, { pid: 200 }).status("busy").prompt();
    claude.hook("SubagentStart", { agent_id: "a1" });
    const path = stored(claude.row).conversations[0].details.transcript;
    const own = path.slice(world.home.length).replace(".jsonl", "/subagents/agent-a1.jsonl");
    const write = (line) => world.file(own, { isSidechain: true, ...line }, "append");
    write(calls("e1", "Edit", input));
    await world.pass(1000);
    expect(claude.row.caption).toBe("editing cart.ts");
    write(returns("e1"));
    await world.pass(1000);
    expect(claude.row.collisions).toEqual([other.row.number]);
  });

  it("describes the request that is still open, of two", async () => {
    world = new TestWorld({ settings: { showText: true } });
    const claude = claudeIn(world, { pid: 200 }).status("busy").prompt();
    const inputs = [{ command: "git push origin" }, { command: "make all" }];
    for (const tool_input of inputs) claude.hook("PermissionRequest", { ...REQUEST, tool_input });
    claude.status("waiting", WAITING);
    for (const [index, input] of inputs.entries()) claude.line(calls(`t${index}`, "Bash", input));
    expect(world.row).toMatchObject({
      request: "wants to run git push",
      requestText: "git push origin",
    });
    await world.pass(3000);
    claude.line({ type: "call-started", toolUseId: "t0" });
    expect(world.row).toMatchObject({ state: "blocked", requestText: "make all" });
  });
});

describe("the inbox", () => {
  it.each([
    [{ name: "cart", nameSource: "user" }, "cart"],
    [{ name: "cart" }, "cart"],
    [{ name: "Fix the cart", nameSource: "auto" }, "shop"],
    [{ name: "shop-32", nameSource: "derived" }, "shop"],
  ])("names a session with %j %s", (fields, name) => {
    claudeIn(world, { pid: 200 }).status("idle", fields);
    expect(world.row.name).toBe(name);
  });

  it("counts a reply that asks, and a finish beside a dev server, with no hooks", async () => {
    const claude = claudeIn(world, { pid: 200 }).status("idle");
    const turn = async (reply) => {
      claude.status("busy").line(said("go"));
      await world.pass(2000);
      claude.line(answer(reply, "end_turn")).line({ type: "system", subtype: "turn_duration" });
      claude.status("shell");
      await world.pass(2000);
      return world.row;
    };
    expect(await turn("It runs.")).toMatchObject({ state: "background", unread: true });
    expect(await turn("Shall I push?")).toMatchObject({ reason: "question", needsAttention: true });
  });

  it("dates a turn that was made while Beckon was stopped", async () => {
    const claude = claudeIn(world, { pid: 200 }).status("idle");
    const turn = () => {
      claude.status("busy").line(said("go", { promptId: `${world.now}` }));
      world.now += 2000;
      claude.line({ type: "system", subtype: "turn_duration" }).status("idle");
    };
    turn();
    await world.pass(2000);
    world.act("dismiss");
    world.restart(600_000, turn);
    const endedAt = new Date(world.now).toISOString();
    await world.pass(6000);
    expect(world.row).toMatchObject({ state: "done", since: endedAt, unread: true });
  });

  it("times an open turn from its own prompt after a restart", async () => {
    const claude = claudeIn(world, { pid: 200 }).status("busy").line(said("one"));
    await world.pass(2000);
    claude.line({ type: "system", subtype: "turn_duration" }).status("idle");
    await world.pass(600_000);
    const promptedAt = world.now;
    claude.status("busy").line(said("two"));
    world.restart(1000);
    expect(stored().conversations[0].evidence.promptedAt).toBe(promptedAt);
  });

  it("tells the quota from the status line, and the reset from a refused request", async () => {
    const resets_at = world.now / 1000 + 3600;
    const resetsAt = new Date(resets_at * 1000).toISOString();
    const claude = claudeIn(world, { pid: 200 }).status("busy").prompt();
    claude.hook("StatusLine", { rate_limits: { five_hour: { used_percentage: 37, resets_at } } });
    expect(world.snapshot.limits).toMatchObject([
      { agent: "claude", usedPercent: 37, windowMinutes: 300, resetsAt },
    ]);
    const error = {
      isApiErrorMessage: true,
      error: "rate_limit",
      quotaLimits: { resetsAt: resets_at },
    };
    claude.line({ type: "assistant", ...error }).status("idle");
    await world.pass(500);
    expect(world.row).toMatchObject({ state: "errored", reason: "rate_limit", resetsAt });
  });

  it("knows the command that resumes a session", () => {
    claudeIn(world, { pid: 200 }).status("idle");
    const command = ["claude", "--resume", "s1"];
    expect(stored().surroundings.reopen).toEqual({ command, startsAgent: true });
  });
});
