// A second account: an alias sets the agent's variable, and `install` was never told.
import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { AGENTS } from "../../src/agents/catalog.ts";
import { formatLimit } from "../../src/sessions/words.ts";
import { said } from "../support/claude.ts";
import { replay } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

let world;
beforeEach(() => {
  world = new TestWorld();
});

const status = (folder, pid, status) =>
  world.file(`${folder}/sessions/${pid}.json`, {
    ...{ pid, procStart: `${pid}0`, sessionId: `s${pid}`, cwd: world.project },
    ...{ status, statusUpdatedAt: world.now, waitingFor: "permission prompt" },
  });
const watched = (folder) =>
  [...world.watches].some(({ path }) => path.startsWith(join(world.home, folder)));

describe("a process's variables", () => {
  it.each([
    ["CLAUDE_CONFIG_DIR", () => join(world.home, "work"), "work"],
    ["CLAUDE_CONFIG_DIR", () => "../work", "work"],
    ["HOME", () => join(world.home, "work"), "work/.claude"],
  ])("name its profile by %s, which is left when it has gone", async (name, value, folder) => {
    world.spawn(200, ["claude"], { env: { [name]: value() } });
    status(folder, 200, "busy");
    await world.pass(6000);
    expect(world.row.state).toBe("working");
    status(folder, 200, "waiting");
    await world.pass(1000);
    expect(world.row).toMatchObject({ state: "blocked", needsAttention: true });
    world.kill(200);
    await world.pass(1000);
    world.act("forget");
    await world.pass(10_000);
    expect(watched("work")).toBe(false);
  });

  it.each(AGENTS.filter(({ setup }) => setup.override))("name that of $name", async (agent) => {
    const { variable, below = "" } = agent.setup.override;
    const folder = join(world.home, "work", below);
    fs.mkdirSync(folder, { recursive: true });
    world.spawn(200, [agent.program.names[0]], { env: { [variable]: join(world.home, "work") } });
    await world.pass(5000);
    expect(world.engine.profilesOf(agent.name)).toContain(folder);
  });
});

describe("a hook's transcript", () => {
  const interrupt = (path) =>
    world.file(path, said("[Request interrupted by user]", { timestamp: world.now }), "append");
  const prompt = (path, from) => {
    const payload = { session_id: "s", transcript_path: world.file(path, { type: "summary" }) };
    world.hook("claude", "UserPromptSubmit", payload, from);
  };

  it("names the profile, also after a restart", async () => {
    world.spawn(200, ["claude"]);
    prompt("work/projects/shop/s.jsonl", { pid: 200 });
    await world.pass(20_000);
    world.restart(1000);
    interrupt("work/projects/shop/s.jsonl");
    await world.pass(1000);
    expect(world.row.state).toBe("interrupted");
  });

  it.each([
    ["does not lie where the agent keeps them", "work/notes/s.jsonl", {}],
    ["is on another machine", "work/projects/shop/s.jsonl", { host: "devbox" }],
  ])("names none if it %s", async (_why, path, from) => {
    world.engine.link("devbox", true);
    prompt(path, from);
    interrupt(path);
    await world.pass(6000);
    expect([world.row.state, watched("work")]).toEqual(["working", false]);
  });

  it.each([
    ["codex", "simple-turn-no-daemon"],
    ["gemini", "interrupt-tool"],
    ["qwen", "interrupt-tool"],
  ])("is followed for %s", async (agent, scenario) => {
    const rewrite = (text) => text.replaceAll(`.${agent}/`, "work/");
    const { world } = await replay(agent, scenario, { rewrite });
    const [{ details }] = [...world.engine.rows][0].conversations.filter(({ id }) => id);
    expect(details.profile).toBe(join(world.home, "work"));
  });
});

describe("quotas", () => {
  function use(folder, id, used_percentage, host = null) {
    const transcript_path = world.file(`${folder}/projects/shop/${id}.jsonl`, { type: "summary" });
    const rate_limits = { five_hour: { used_percentage, resets_at: world.now / 1000 + 600 } };
    for (const event of ["UserPromptSubmit", "StatusLine"])
      world.hook("claude", event, { session_id: id, transcript_path, rate_limits }, { host });
  }
  const shown = () => world.snapshot.limits.map((limit) => formatLimit(limit, world.now));

  it("are shown for each account, by its folder and its host", () => {
    use(".claude", "a", 3);
    use(".claude", "b", 2);
    use("work", "c", 97);
    use(".claude", "d", 50, "devbox");
    expect(shown()).toEqual([
      "Claude (.claude): 3% of 5h used, resets in 10m",
      "Claude (devbox): 50% of 5h used, resets in 10m",
      "Claude (work): 97% of 5h used, resets in 10m",
    ]);
  });

  it("are one figure, with no name, where they agree", () => {
    use(".claude", "a", 40);
    use(".claude", "b", 40, "devbox");
    expect(shown()).toEqual(["Claude: 40% of 5h used, resets in 10m"]);
  });

  it("tell folders of one name apart", () => {
    use(".claude", "a", 3);
    use("work/.claude", "b", 97);
    expect(world.snapshot.limits.map(({ account }) => account)).toEqual([
      join(world.home, ".claude"),
      join(world.home, "work", ".claude"),
    ]);
  });
});
