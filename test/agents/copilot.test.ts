import { expect, it } from "vitest";
import { TestWorld } from "../support/world.ts";

it("knows a resumed session by its log, before it has a lock", async () => {
  const world = new TestWorld();
  const line = (type, data = {}) => {
    const entry = { type, data, timestamp: new Date(world.now).toISOString() };
    world.file(".copilot/session-state/kept/events.jsonl", entry, "append");
  };
  const log = (name, session) =>
    world.file(
      `.copilot/logs/process-${name}.log`,
      `2026-06-01T09:00:00.000Z [INFO] Registering foreground session: ${session}\n`,
    );
  line("user.message");
  line("assistant.message", { toolRequests: [], content: "Which colour?" });
  line("session.shutdown");
  log("1000-201", "killed");
  await world.pass(10_000);

  world.spawn(200, ["node", "/usr/bin/copilot", "--continue"]);
  world.spawn(201, ["copilot", "--continue"], { parent: 200 });
  log("2000-201", "kept");
  world.file(".copilot/open-sessions-state.json", {
    killed: { openedAt: 1000, refreshedAt: 1000, working: true },
    kept: { openedAt: world.now, refreshedAt: world.now, working: false },
  });
  await world.pass(6000);
  expect(world.row).toMatchObject({ state: "ready", sessionId: "kept", pid: 200 });
  line("user.message");
  expect(world.row.state).toBe("working");
});
