import { expect, it } from "vitest";
import { Beckon } from "../support/beckon.ts";

it("takes any letter case, and a length of time in several words", async () => {
  const beckon = await new Beckon().configure({ count: ["Blocked", "DONE"], SOUND: true }).start();
  const json = async (...args) => JSON.parse((await beckon.run(...args, "--json")).stdout);
  await beckon.run("report", "BLOCKED", "--reason", "Plan", "--session", "a", "--name", "shop");
  await beckon.post("/hooks/Custom", { session: "b", state: "Done" });
  expect((await beckon.post("/hooks/Claude", { session_id: "c" })).status).toBe(204);
  expect((await beckon.rows())[0]).toMatchObject({ state: "blocked", reason: "plan" });
  expect((await beckon.run("status", "--format", "Short")).stdout).toBe("2\n");

  const { session } = await json("snooze", "shop", "1", "h", "30");
  expect(Math.round((Date.parse(session.snoozedUntil) - Date.now()) / 600_000)).toBe(9);
  expect((await beckon.run("stats", "--since", "2", "days")).stdout).toContain("Last 2 days");

  expect(await json("switch", "Sound")).toEqual({ sound: true });
  expect(await json("switch", "sound", "OFF")).toEqual({ sound: false });
  const turned = await beckon.post("/v1/switches/finishalerts", { on: false });
  expect((await turned.json()).finishAlerts).toBe(false);
});

it("prints no control or direction character in JSON, and loses none", async () => {
  const beckon = await new Beckon().start();
  const cwd = "/src/a\u009b31m\u202eb\u2066\u007f";
  await beckon.post("/hooks/custom", { session: cwd, state: "blocked", cwd, name: "shop" });
  for (const command of ["status", "explain shop", "pin shop", "focus shop", "dismiss --all"]) {
    const { stdout } = await beckon.run(...command.split(" "), "--json");
    expect(stdout.trimEnd(), command).toMatch(/^\{[^\p{Cc}\p{Bidi_Control}]+$/u);
  }
  expect(JSON.parse((await beckon.run("status", "--json")).stdout)).toEqual(
    await beckon.snapshot(),
  );
});
