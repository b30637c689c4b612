import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { STATES } from "../../src/sessions/session.ts";
import { statsReport } from "../../src/stats/report.ts";
import { summarize } from "../../src/stats/summary.ts";
import { MAX_LANES, timeline } from "../../src/stats/timeline.ts";
import { history, MINUTE } from "./history.ts";

const cargo = { caption: "running cargo test" };
const push = { caption: "running git push" };
const hour = (...rows) => summarize(history(...rows), 0, 60 * MINUTE);
const tally = (name, waits, minutes) => ({ name, waits, waitedMs: minutes * MINUTE });

describe("the summary", () => {
  it("adds up waits by project, agent, request and command", async () => {
    const stats = await hour(
      [0, "shop", "working"],
      [1, "shop", "blocked", cargo],
      [2, "api", "blocked", { agent: "codex", reason: "question", caption: "asking" }],
      [3, "shop", "working"],
      [4, "shop", "blocked", cargo],
      [5, "shop", "blocked", push],
      [10, "shop", "done"],
      [22, "api", "exited"],
    );
    expect(stats).toMatchObject({
      waits: 4,
      waitedMs: 28 * MINUTE,
      anyWaitedMs: 21 * MINUTE,
      workedMs: 2 * MINUTE,
      medianWaitMs: 3.5 * MINUTE,
      longestWaitMs: 20 * MINUTE,
      byProject: [tally("api", 1, 20), tally("shop", 3, 8)],
      byAgent: [tally("codex", 1, 20), tally("claude", 3, 8)],
      byRequest: [tally("question", 1, 20), tally("permission", 3, 8)],
      commands: [tally("running cargo test", 2, 3), tally("running git push", 1, 5)],
    });
  });

  it("cuts a wait at both ends of the period", async () => {
    expect(
      (await hour([-30, "shop", "blocked"], [5, "shop", "working"], [50, "shop", "blocked"]))
        .waitedMs,
    ).toBe(15 * MINUTE);
  });

  it("counts no time that Beckon could not see, and the request around it once", async () => {
    const stats = await hour(
      [0, "shop", "blocked"],
      [2, "shop", "unknown"],
      [40, "shop", "blocked"],
      [41, "shop", "done"],
    );
    expect(stats).toMatchObject({ waits: 1, waitedMs: 3 * MINUTE });
  });

  it("keeps a request whose caption comes late as one", async () => {
    const stats = await hour(
      [0, "shop", "blocked"],
      [1, "shop", "blocked", cargo],
      [2, "shop", "done"],
    );
    expect(stats.commands).toEqual([tally("running cargo test", 1, 2)]);
  });

  it("ignores what lies in the future after the clock was set back", async () => {
    expect(await hour([90, "shop", "blocked"], [95, "shop", "done"])).toMatchObject({
      waits: 0,
      waitedMs: 0,
      medianWaitMs: null,
    });
  });

  it("agrees with its own tables and with the timeline on any history", async () => {
    const row = fc.tuple(
      fc.integer({ min: -20, max: 80 }),
      fc.constantFrom("a", "b", "__proto__"),
      fc.constantFrom(...STATES),
    );
    const waited = (rows) => rows.reduce((sum, { waitedMs }) => sum + waitedMs, 0);
    const property = fc.asyncProperty(fc.array(row, { size: "medium" }), async (rows) => {
      const stats = await hour(...rows.sort((a, b) => a[0] - b[0]));
      const { lanes } = await timeline(history(...rows), 0, 60 * MINUTE);
      for (const parts of [stats.byProject, stats.byAgent, stats.byRequest, lanes])
        expect(waited(parts)).toBe(stats.waitedMs);
      const blocks = lanes.flatMap(({ spans }) => spans).filter(({ state }) => state === "blocked");
      const minutes = Array.from({ length: 60 }, (_, minute) => minute * MINUTE);
      const covered = minutes.filter((at) => blocks.some(({ from, to }) => from <= at && at < to));
      expect(stats.anyWaitedMs).toBe(covered.length * MINUTE);
    });
    await fc.assert(property, { seed: 5 });
  });
});

describe("the timeline", () => {
  it("leaves a gap for unseen time, and ends a lane at the exit", async () => {
    const rows = history(
      [-5, "shop", "working"],
      [0, "mute", "unknown"],
      [2, "shop", "unknown"],
      [4, "shop", "blocked"],
      [9, "shop", "exited"],
    );
    expect((await timeline(rows, 0, 60 * MINUTE)).lanes).toMatchObject([
      {
        project: "shop",
        waitedMs: 5 * MINUTE,
        spans: [
          { state: "working", from: 0, to: 2 * MINUTE },
          { state: "blocked", from: 4 * MINUTE, to: 9 * MINUTE },
        ],
      },
    ]);
  });

  it("keeps the longest waits and the newest sessions of a crowded day", async () => {
    const crowd = Array.from({ length: MAX_LANES + 9 }, (_, index) => [1, `s${index}`, "working"]);
    const { lanes, omitted } = await timeline(
      history([0, "shop", "blocked"], ...crowd),
      0,
      60 * MINUTE,
    );
    expect([omitted, lanes[0].project, lanes[1].project]).toEqual([10, "shop", "s10"]);
  });
});

describe("the report", () => {
  it("lines up wide letters and neutralises an escape sequence", async () => {
    const stats = await hour([0, "商店", "blocked"], [30, "a\x1b[2Jb", "blocked"]);
    expect(statsReport(stats, Bun.stringWidth).split("\n\n")[1].split("\n")).toEqual([
      "Project      Waits    Waited",
      "商店             1        1h",
      "a [2Jb           1       30m",
    ]);
  });

  it("gives a total of more than a day in hours", async () => {
    const stats = await summarize(history([0, "shop", "blocked"]), 0, 47 * 60 * MINUTE);
    expect(statsReport(stats, Bun.stringWidth)).toContain(
      "Agents waited 47h for you, over 1 request.",
    );
  });

  it("has no tables when nobody waited", async () => {
    expect(statsReport(await hour(), Bun.stringWidth)).toBe("No agent waited for you.");
  });
});
