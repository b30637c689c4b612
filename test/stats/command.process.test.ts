import { describe, expect, it } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";

describe("beckon stats", () => {
  it.each(["SIGTERM", "SIGKILL"])(
    "reports a wait, which stops growing once %s has ended the watcher",
    async (signal) => {
      const beckon = await new Beckon().start();
      const stats = async () => JSON.parse((await beckon.run("stats", "--json")).stdout);
      const block = {
        session: "a",
        cwd: "/home/dev/shop",
        state: "blocked",
        reason: "permission",
        caption: "running cargo test",
      };
      await beckon.post("/hooks/custom", block);
      await eventually(async () => expect((await stats()).waitedMs).toBeGreaterThan(1500));
      await beckon.post("/hooks/custom", { ...block, session: "b" });
      await eventually(async () =>
        expect((await stats()).commands).toMatchObject([{ name: "running cargo test", waits: 2 }]),
      );
      expect((await beckon.run("stats", "--since", "1h")).stdout).toMatch(
        /^Last 1h: Agents waited [\s\S]*\nshop +2 /,
      );

      await beckon.stop(signal);
      const stopped = await stats();
      expect(stopped.byProject).toMatchObject([{ name: "shop" }]);
      expect((await stats()).waitedMs).toBe(stopped.waitedMs);
    },
  );

  it("works before Beckon has ever run", async () => {
    expect(await new Beckon().run("stats")).toMatchObject({
      code: 0,
      stdout: "Last 7d: No agent waited for you.\n",
    });
  });

  it.each(["7", "soon", "0s", "900d"])("refuses --since %s as a wrong call", async (since) => {
    expect(await new Beckon().run("stats", "--since", since)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--since"),
    });
  });
});
