import { beforeEach, describe, expect, it } from "vitest";
import { AGENTS } from "../../src/agents/catalog.ts";
import { recognize } from "../../src/agents/recognize.ts";
import { claudeIn, said } from "../support/claude.ts";
import { SHELL, TestWorld } from "../support/world.ts";

let world;
beforeEach(() => {
  world = new TestWorld();
});

describe("discovery", () => {
  it.each([
    ["claude", "/home/dev/.local/share/claude/versions/2.1.358"],
    ["claude", "node /usr/lib/node_modules/@anthropic-ai/claude-code/cli.js"],
    ["claude", "C:\\Users\\dev\\claude.exe --resume"],
    ["gemini", "node --max-old-space-size=8192 /usr/bin/gemini"],
    ["antigravity", "agy"],
    ["cursor", "/home/dev/.local/share/cursor-agent/versions/2026.1/agent"],
    [undefined, "codex-code-mode-host"],
    [undefined, "vim claude"],
    [undefined, "sh -c claude"],
    [undefined, "agent"],
    [undefined, "fx data.json"],
  ])("finds %s in `%s`", (agent, line) =>
    expect(recognize(line.split(" "))?.agent.name).toBe(agent),
  );

  it("shows an agent that has reported nothing as unknown, until it does", async () => {
    world.spawn(200, ["agy"]);
    await world.pass(5000);
    const { id } = world.row;
    expect(world.row).toMatchObject({
      agent: "antigravity",
      state: "unknown",
      name: "shop",
      sessionId: null,
    });
    world.hook("antigravity", "PreInvocation", { conversationId: "c" }, { pid: 200 });
    expect(world.row).toMatchObject({ id, state: "working" });
  });

  it("gives a launcher and its worker one row, and a server or a subcommand none", async () => {
    world.spawn(200, ["node", "/usr/bin/gemini"]);
    world.spawn(201, ["node", "--max-old-space-size=1", "/usr/bin/gemini"], { parent: 200 });
    world.spawn(202, ["codex", "app-server"]);
    world.spawn(203, ["claude", "mcp", "serve"]);
    await world.pass(5000);
    world.hook("gemini", "SessionStart", { session_id: "g" }, { pid: 201 });
    expect(world.row).toMatchObject({ pid: 200, state: "ready" });
  });

  it("does not take a flag inside a prompt for a flag", () => {
    expect(
      claudeIn(world, { pid: 200, args: ["explain grep -p please"] }).prompt().row.headless,
    ).toBe(false);
  });

  it("shows a Claude that was blocked before Beckon started, and announces nothing", async () => {
    const claude = claudeIn(world, { pid: 200 });
    world.stop();
    claude
      .line(said("go", { origin: { kind: "human" } }))
      .status("waiting", { waitingFor: "input needed" });
    world.restart(10_000);
    await world.pass(10_000);
    expect(world.row).toMatchObject({ state: "blocked", reason: "question", needsAttention: true });
    expect(world.notices).toEqual([]);
  });

  it("follows the transcript of a pi that has no plugin", async () => {
    world.spawn(200, ["pi"]);
    await world.pass(5000);
    const line = (message) => {
      const folder = `--${world.project.replace(/^\//, "").replaceAll(/[\\/:]/g, "-")}--`;
      world.file(
        `.pi/agent/sessions/${folder}/2026_abc.jsonl`,
        { type: "message", timestamp: new Date(world.now).toISOString(), message },
        "append",
      );
    };
    line({ role: "user" });
    await world.pass(5000);
    expect(world.row).toMatchObject({ sessionId: "abc", state: "working" });
    line({ role: "assistant", stopReason: "stop" });
    await world.pass(500);
    expect(world.row).toMatchObject({ state: "done", inferred: true });
  });
});

describe("a death", () => {
  const killed = async (prepare) => {
    prepare(claudeIn(world, { pid: 200 }).prompt());
    await world.pass(1000);
    world.kill(200);
    await world.pass(1000);
    return world.row.state;
  };

  it("in mid-turn is a crash", async () => expect(await killed(() => {})).toBe("crashed"));
  it("between turns is an exit", async () =>
    expect(await killed((claude) => claude.hook("Stop"))).toBe("exited"));
  it("after a goodbye is an exit", async () =>
    expect(await killed((claude) => claude.hook("SessionEnd"))).toBe("exited"));
  it("with its terminal is an exit", async () =>
    expect(await killed(() => world.kill(SHELL))).toBe("exited"));

  it.each([
    ["once it is seen", () => world.act("dismiss")],
    ["after thirty minutes", () => world.pass(30 * 60_000)],
    [
      "when its terminal gets a new agent",
      () => claudeIn(world, { id: "next", pid: 201 }).prompt(),
    ],
  ])("leaves the list %s", async (_, happen) => {
    await killed(() => {});
    await happen();
    expect(world.rows.filter(({ pid }) => pid === 200)).toEqual([]);
  });

  it("stays when another terminal gets a new agent", async () => {
    await killed(() => {});
    claudeIn(world, { id: "next", pid: 201, process: { tty: "/dev/pts/2" } }).prompt();
    expect(world.rows.map(({ state }) => state)).toEqual(["crashed", "working"]);
  });
});

describe("silence", () => {
  let claude;
  beforeEach(() => {
    claude = claudeIn(world, { pid: 200 }).prompt();
    world.ttyTimes = { outputAt: world.now, inputAt: world.now };
  });

  it("with no terminal output for a minute is an inferred end, unannounced, that yields to the next signal", async () => {
    await world.pass(59_000);
    expect(world.row.state).toBe("working");
    await world.pass(20_000);
    expect(world.row).toMatchObject({ state: "done", inferred: true });
    expect(world.notices).toEqual([]);
    expect(claude.approve().row).toMatchObject({ state: "working", inferred: false });
  });

  it.each([
    [
      "the terminal shows output",
      () => Object.defineProperty(world.ttyTimes, "outputAt", { get: () => world.now - 7000 }),
    ],
    ["the terminal's times cannot be read", () => Object.assign(world, { ttyTimes: null })],
    ["a status says busy", () => claude.status("busy")],
  ])("ends no turn while %s", async (_, prepare) => {
    prepare();
    await world.pass(600_000);
    expect(world.row.state).toBe("working");
  });

  it("does not count the time asleep", async () => {
    world.now += 8 * 3_600_000;
    await world.pass(50_000);
    expect(world.row.state).toBe("working");
  });
});

describe("evidence", () => {
  it("lets a transcript's mere suggestion replace a report only after two minutes", async () => {
    const claude = claudeIn(world).prompt();
    await world.pass(1000);
    claude.line({ type: "assistant", message: { stop_reason: "end_turn", content: [] } });
    await world.pass(118_000);
    expect(world.row.state).toBe("working");
    await world.pass(1000);
    expect(world.row).toMatchObject({ state: "done", inferred: true });
  });

  it("lets a newer hook win at once, and the status correct it if that never follows", async () => {
    const claude = claudeIn(world, { pid: 200 }).status("idle");
    await world.pass(1000);
    expect(claude.block().row.state).toBe("blocked");
    await world.pass(3000);
    expect(world.row.state).not.toBe("blocked");
  });

  it("believes a request although an old version's status never says waiting", async () => {
    claudeIn(world, { pid: 200 })
      .status("busy", { statusUpdatedAt: world.now - 1 })
      .block();
    await world.pass(60_000);
    expect(world.row.state).toBe("blocked");
  });

  it("reads no transcript outside the agent's folders", () => {
    const transcript_path = world.file(
      "elsewhere/s1.jsonl",
      said("[Request interrupted by user]", { timestamp: "2099-01-01T00:00:00Z" }),
      "append",
    );
    claudeIn(world)
      .hook("UserPromptSubmit", { transcript_path })
      .hook("PreToolUse", { transcript_path: `${world.home}/.claude/../elsewhere/s1.jsonl` });
    expect(world.row.state).toBe("working");
  });

  it("turns a remote row unknown while its link is down, and announces nothing twice", async () => {
    const link = (up) => {
      world.engine.link("devbox", up);
      return world.pass(120_000);
    };
    await link(true);
    const { since } = claudeIn(world, { host: "devbox" }).block().row;
    await world.pass(5000);
    await link(false);
    expect(world.row).toMatchObject({ state: "unknown", needsAttention: false });
    await link(true);
    expect(world.row).toMatchObject({ state: "blocked", since });
    expect(world.titlesShown).toHaveLength(1);
  });
});

describe("a source that fails", () => {
  it("is named for doctor while the others carry on", async () => {
    const claude = claudeIn(world, { pid: 200 }).status("pondering").prompt();
    for (let index = 0; index < 20; index++) claude.line({ kind: "of-a-new-format" });
    expect(Object.keys(world.engine.health().claude.faults).sort()).toEqual([
      "status",
      "transcript",
    ]);
    expect(claude.block().row.state).toBe("blocked");
  });

  it("takes no other agent with it when its adapter throws", async () => {
    const fail = () => {
      throw new Error("broken");
    };
    const agents = AGENTS.map((agent) =>
      agent.name === "codex"
        ? { ...agent, adapt: () => ({ hook: fail, tick: fail, reconcile: fail }) }
        : agent,
    );
    world = new TestWorld({ agents });
    world.hook("codex", "Stop", { session_id: "t" });
    claudeIn(world).block();
    await world.pass(6000);
    expect(world.snapshot.attention).toBe(1);
    expect(world.engine.health().codex.faults).toEqual({ adapter: "broken" });
  });
});
