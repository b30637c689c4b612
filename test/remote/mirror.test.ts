// Two real engines on fake clocks, joined by the link's own messages.
import { Duplex, PassThrough } from "node:stream";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Hosts } from "../../src/app/hosts.ts";
import { Undo } from "../../src/app/undo.ts";
import { Feed } from "../../src/remote/on-host/feed.ts";
import { lineOf, parseFromHost } from "../../src/remote/protocol.ts";
import { detailsOf, rowOf } from "../../src/sessions/labels.ts";
import { claudeIn } from "../support/claude.ts";
import { replay, scenariosOf } from "../support/replay.ts";
import { TestWorld } from "../support/world.ts";

/** What the far end sends to a laptop that has just connected. */
async function listOf(far, settings = {}) {
  const [asked, sent] = [new PassThrough(), new PassThrough({ highWaterMark: 1 << 24 })];
  new Feed(Duplex.from({ readable: asked, writable: sent }), far.engine, () => {});
  asked.write(lineOf({ type: "watch", settings }));
  let text = "";
  for await (const chunk of sent) {
    text += chunk;
    if (text.endsWith('"list-ends"}\n')) break;
  }
  return {
    text,
    rows: text
      .trim()
      .split("\n")
      .map(parseFromHost)
      .filter(({ row }) => row),
  };
}

function aLaptop(far, { behindMs = 0, settings = {} } = {}) {
  const world = new TestWorld({ now: far.now - behindMs, settings });
  const hosts = new Hosts({ watcher: world.watcher, store: world.store, home: world.home });
  const { mirrorOf, onLink } = hosts.links.parts;
  const take = (rows, travelMs = 0) => {
    const mirror = mirrorOf("devbox");
    mirror.beginList(far.now - travelMs, world.now - travelMs);
    for (const row of rows) mirror.take(row);
    mirror.endList();
    onLink("devbox", true);
    world.observe();
  };
  return Object.assign(world, {
    undo: new Undo(world.engine, (row) => hosts.adopt(row)),
    take,
    connect: async (travelMs) => take((await listOf(far, settings)).rows, travelMs),
    cut: () => onLink("devbox", false),
    passBoth: (ms) => Promise.all([world.pass(ms), far.pass(ms)]),
  });
}

const shared = ({ id, number, host, parent, since, collisions, ...fields }) => fields;

describe.each(["claude", "codex"])("a mirror of %s", (agent) => {
  it.each(scenariosOf(agent))("shows what the host does at each state of %s", async (scenario) => {
    const { checkpoints, world } = await replay(agent, scenario);
    const origin = world.timeline[0].at;
    const moments = new Map(checkpoints.map(({ said, from, holdsMs }) => [said, from + holdsMs]));
    expect(moments.size).toBeGreaterThan(0);
    for (const moment of moments.values()) {
      const { world: far } = await replay(agent, scenario, { until: moment - origin });
      const laptop = aLaptop(far, { behindMs: 300_000 });
      await laptop.connect();
      expect(laptop.rows.map(shared)).toEqual(far.rows.map(shared));
      const since = (rows, byMs) => rows.map((row) => Date.parse(row.since) + byMs);
      expect(since(laptop.rows, 300_000)).toEqual(since(far.rows, 0));
    }
  });
});

describe("a cut", () => {
  async function working(count) {
    const far = new TestWorld();
    const agents = Array.from({ length: count }, (_, index) =>
      claudeIn(far, {
        id: `s${index}`,
        pid: 200 + index,
        process: { tty: `/dev/pts/${index}` },
      }).prompt(),
    );
    const laptop = aLaptop(far);
    await laptop.connect();
    await laptop.passBoth(1000);
    return { far, agents, laptop };
  }

  it("ends with one summary of what is new", async () => {
    const { far, agents, laptop } = await working(3);
    laptop.cut();
    agents[0].block();
    await laptop.passBoth(20_000);
    far.kill(201);
    await laptop.passBoth(20_000);
    await laptop.connect();
    await laptop.passBoth(30_000);
    expect(laptop.titlesShown).toEqual(["2 agents need attention"]);
  });

  it("repeats nothing, moves no time and loses no mark if nothing has happened", async () => {
    const { agents, laptop } = await working(2);
    agents[0].block();
    await laptop.passBoth(70_000);
    agents[1].hook("Stop");
    await laptop.passBoth(1000);
    await laptop.connect();
    await laptop.passBoth(10_000);
    laptop.act("dismiss", laptop.rows[1]);
    const [rows, titles] = [laptop.rows, laptop.titlesShown];
    laptop.cut();
    await laptop.passBoth(50_000);
    await laptop.connect(180);
    await laptop.passBoth(30_000);
    expect([laptop.rows, laptop.titlesShown]).toEqual([rows, titles]);
  });

  describe("and the user's marks", () => {
    /** Marks the one agent as it is after `before`, and cuts the link for `during`. */
    async function marked(action, before, during = () => {}) {
      const { agents, laptop } = await working(1);
      const passAndConnect = async () => {
        await laptop.passBoth(3000);
        await laptop.connect();
        await laptop.passBoth(3000);
      };
      before(agents[0]);
      await passAndConnect();
      laptop.act(action);
      laptop.cut();
      await laptop.passBoth(3000);
      await during(agents[0], laptop);
      await passAndConnect();
      return laptop;
    }
    const block = (claude) => claude.block();
    const finish = (claude) => claude.hook("Stop");

    it.each([block, finish])("keeps a snooze if nothing has happened", async (before) => {
      expect((await marked("snooze", before)).row.snoozedUntil).not.toBeNull();
    });

    it("ends the snooze of a request that was answered, although another is open", async () => {
      const laptop = await marked("snooze", block, async (claude, world) => {
        claude.hook("PostToolBatch", { tool_calls: [] }).status("busy");
        await world.passBoth(3000);
        claude.block();
      });
      expect(laptop.row).toMatchObject({ state: "blocked", needsAttention: true });
    });

    it("ends the snooze of a finish with a turn that went by", async () => {
      const laptop = await marked("snooze", finish, async (claude, world) => {
        claude.prompt();
        await world.passBoth(3000);
        finish(claude);
      });
      expect(laptop.row).toMatchObject({ state: "done", unread: true });
    });

    it("announces no finish that the user has marked as unread", async () => {
      const laptop = await marked("unread", finish);
      laptop.engine.tell([...laptop.engine.rows][0], "terminal", [
        { kind: "elsewhere", known: true },
      ]);
      await laptop.passBoth(60_000);
      expect([laptop.row.unread, laptop.titlesShown]).toEqual([true, []]);
    });
  });

  it("is said once, after a minute, if agents were at work", async () => {
    const { laptop } = await working(2);
    laptop.cut();
    await laptop.pass(55_000);
    expect(laptop.notices).toEqual([]);
    await laptop.pass(3_600_000);
    expect(laptop.notices).toMatchObject([
      { title: "The link to devbox is down", body: "2 agents were at work. Beckon keeps trying." },
    ]);
  });

  it("is not said if all had finished, and time asleep does not count", async () => {
    const { agents, laptop } = await working(1);
    laptop.cut();
    laptop.now += 8 * 3_600_000;
    await laptop.pass(30_000);
    agents[0].hook("Stop");
    await laptop.connect();
    laptop.cut();
    await laptop.pass(600_000);
    expect(laptop.titlesShown.filter((title) => title.includes("link"))).toEqual([]);
  });

  it("brings back no row that was forgotten here, until it has news", async () => {
    const { agents, laptop } = await working(1);
    laptop.act("forget");
    await laptop.connect();
    expect(laptop.rows).toEqual([]);
    await laptop.passBoth(1000);
    agents[0].block();
    await laptop.connect();
    expect(laptop.row.state).toBe("blocked");
  });

  it("follows a forgotten row again after an undo, as the same row", async () => {
    const { agents, laptop } = await working(1);
    const { id } = laptop.row;
    laptop.undo.act(laptop.engine.withId(id), { kind: "forget" });
    expect(laptop.undo.takeBack(id)).toBe(true);
    await laptop.passBoth(1000);
    agents[0].block();
    await laptop.connect();
    expect(laptop.rows).toMatchObject([{ id, state: "blocked" }]);
  });

  it("keeps a block that the user has dismissed here retired", async () => {
    const { agents, laptop } = await working(1);
    agents[0].block();
    await laptop.passBoth(3000);
    await laptop.connect();
    laptop.act("dismiss");
    await laptop.passBoth(3000);
    await laptop.connect();
    expect(laptop.snapshot.attention).toBe(0);
  });
});

it("shows an agent that has run for a month, and drops it after a week with no link", async () => {
  const far = new TestWorld();
  const claude = claudeIn(far, { pid: 200 }).prompt();
  far.now += 30 * 86_400_000;
  claude.block();
  const laptop = aLaptop(far);
  await laptop.connect();
  expect(laptop.row.state).toBe("blocked");
  laptop.cut();
  laptop.now += 6 * 86_400_000;
  await laptop.pass(1000);
  expect(laptop.row.state).toBe("unknown");
  laptop.now += 86_400_000;
  await laptop.pass(1000);
  expect(laptop.rows).toEqual([]);
});

describe("an agent on a host that nothing reports on", () => {
  async function unknownAgent() {
    const far = new TestWorld();
    far.spawn(200, ["claude"]);
    await far.pass(6000);
    const laptop = aLaptop(far);
    await laptop.connect();
    return laptop;
  }

  it("stays for over a week while the link is up", async () => {
    const laptop = await unknownAgent();
    laptop.now += 8 * 86_400_000;
    await laptop.pass(1000);
    expect(laptop.row.state).toBe("unknown");
  });

  it("stays forgotten", async () => {
    const laptop = await unknownAgent();
    laptop.act("forget");
    await laptop.connect();
    expect(laptop.rows).toEqual([]);
  });
});

it("sends no words, terminal or transcript's path, unless words are asked for", async () => {
  const far = new TestWorld({ settings: { showText: true } });
  claudeIn(far, { pid: 200 })
    .hook("UserPromptSubmit", { prompt: "a private prompt" }, { TMUX_PANE: "%7" })
    .hook("Stop", { last_assistant_message: "A private reply." });
  expect((await listOf(far)).text).not.toMatch(/private|\.jsonl|TMUX|pts/);
  const laptop = aLaptop(far, { settings: { showText: true } });
  await laptop.connect();
  expect(laptop.row.lastReply).toBe("A private reply.");
  expect(JSON.stringify([...laptop.engine.rows])).not.toContain("private");
});

it("sends the title and no other words to a laptop with showTitles", async () => {
  const far = new TestWorld({ settings: { showText: true } });
  claudeIn(far, { pid: 200 }).prompt().hook("Stop", { last_assistant_message: "A private reply." });
  far.engine.tell(far.engine.withId(far.row.id), "transcript", [{ kind: "text", title: "Cart" }]);
  const { text } = await listOf(far, { showTitles: true });
  expect([text.includes("Cart"), text.includes("private")]).toEqual([true, false]);
  const laptop = aLaptop(far, { settings: { showTitles: true } });
  await laptop.connect();
  expect(laptop.row).toMatchObject({ title: "Cart", lastReply: null });
});

it("lets no name from a host turn the text around it", async () => {
  const far = new TestWorld();
  claudeIn(far, { pid: 200 }).prompt().block();
  const [sent] = (await listOf(far)).rows;
  Object.assign(sent.row.surroundings, { typedName: "a\u202eb", branch: "c\u2028d" });
  const laptop = aLaptop(far);
  laptop.take([parseFromHost(JSON.stringify(sent))]);
  expect(laptop.row).toMatchObject({ name: "a b", branch: "c d" });
});

it("takes or refuses a row with any value in any field, and the list stays usable", async () => {
  const far = new TestWorld();
  claudeIn(far, { pid: 200 }).prompt().block().status("waiting");
  const [sent] = (await listOf(far)).rows;
  const pathsOf = (value, path) => [
    path,
    ...Object.keys(value && typeof value === "object" ? value : {}).flatMap((key) =>
      pathsOf(value[key], [...path, key]),
    ),
  ];
  const added = ["__proto__", "far", "screen", "death", "constructor"].map((key) => ["row", key]);
  const paths = fc.constantFrom(...pathsOf(sent.row, ["row"]), ...added);
  const values = fc.oneof(fc.jsonValue(), fc.constantFrom(8.64e15, 1e300, -1, "constructor"));
  const laptop = aLaptop(far, { behindMs: -300_000 });
  fc.assert(
    fc.property(paths, values, (path, value) => {
      const message = structuredClone(sent);
      const parent = path.slice(0, -1).reduce((object, key) => object[key], message);
      Object.defineProperty(parent, path.at(-1), { value, enumerable: true });
      laptop.take([parseFromHost(JSON.stringify(message))]);
      for (const row of laptop.rows)
        expect([rowOf(row, laptop.now), ...detailsOf(row)].join()).toBeTruthy();
      for (const row of laptop.engine.rows)
        expect([row.host, Object.getPrototypeOf(row)]).toEqual(["devbox", Object.prototype]);
    }),
    { numRuns: 1500 },
  );
  await laptop.pass(10_000);
  expect(laptop.log).toEqual([]);
});
