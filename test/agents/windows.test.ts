// Processes as Windows' table gives those that it cannot read: no folder, device or session.
import { expect, it } from "vitest";
import { placeOf } from "../../src/engine/place.ts";
import { windows } from "../../src/platform/windows.ts";
import { watchFiles } from "../../src/watch/files.ts";
import { beginThreadInFiles, CodexServer } from "../support/codex-server.ts";
import { TestWorld } from "../support/world.ts";

const UNREAD = { cwd: null, tty: null, session: 0 };
const LOCAL = String.raw`C:\Users\dev\AppData\Local`;

it.each([
  String.raw`C:\Program Files\WindowsApps\Claude_1.2.3.0_x64__pzs8sxrjxfjjc\app\claude.exe`,
  String.raw`${LOCAL}\AnthropicClaude\app-1.2.3\claude.exe`,
])("takes %s for no agent, and a session in it for one of its own", async (app) => {
  const world = new TestWorld();
  world.spawn(100, [app], UNREAD);
  world.spawn(101, ["claude.exe", "--type=utility"], { ...UNREAD, parent: 100 });
  const code = String.raw`C:\Users\dev\AppData\Roaming\Claude\claude-code\2.1.300\claude.exe`;
  world.spawn(102, [code], { ...UNREAD, parent: 101 });
  await world.pass(6000);
  for (const event of ["UserPromptSubmit", "Stop"]) {
    world.hook("claude", event, { session_id: "one", cwd: world.project }, { pid: 102 });
    await world.pass(1000);
  }
  expect(world.row).toMatchObject({ pid: 102, state: "done", parent: null, unread: true });
});

it("gives each of Codex's threads the one terminal that has none, by hook or by feed", async () => {
  const world = new TestWorld();
  const server = new CodexServer(world);
  world.spawn(200, ["codex.exe"], UNREAD);
  await world.pass(6000);
  const payload = { session_id: "one", cwd: world.project };
  world.hook("codex", "UserPromptSubmit", payload, { pid: CodexServer.PID });
  await world.pass(1000);
  expect(world.row).toMatchObject({ pid: 200, state: "working" });

  world.spawn(201, ["codex.exe"], UNREAD);
  server.know("two");
  world.file(".codex/thread-writer-locks/two.lock", "");
  await world.pass(6000);
  expect(world.rows.map(({ pid, sessionId }) => `${pid} ${sessionId}`).sort()).toEqual([
    "200 one",
    "201 two",
  ]);
});

it("shows a thread with no hooks in the Codex app or the editor, whichever began it", async () => {
  const world = new TestWorld();
  const extension = String.raw`C:\Users\dev\.vscode\extensions\openai.chatgpt-26.1\bin\codex.exe`;
  world.spawn(110, [extension, "app-server"], { ...UNREAD, parent: 1 });
  world.spawn(120, [String.raw`${LOCAL}\OpenAI\Codex\bin\codex.exe`, "app-server"], {
    ...UNREAD,
    parent: 1,
  });
  beginThreadInFiles(world, "codex_vscode", "editor");
  beginThreadInFiles(world, "Codex Desktop", "app");
  await world.pass(6000);
  const shownIn = ({ id, sessionId }) =>
    `${sessionId.slice(14)} ${placeOf(world.engine.withId(id)).pid}`;
  expect(world.rows.map(shownIn).sort()).toEqual(["app 120", "editor 110"]);
});

it("looks at an open file at each poll, since Windows sends no event for an append", () => {
  const silent = { on: () => silent, close: async () => {} };
  const files = watchFiles(windows.reportsAppends, () => silent);
  let looks = 0;
  files.watch(import.meta.filename, () => looks++);
  files.poll(false);
  expect(looks).toBe(1);
});
