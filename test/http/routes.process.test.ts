import * as fs from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { Hono } from "hono";
import { describe, expect, it, onTestFinished } from "vitest";
import { addApiRoutes } from "../../src/http/api-routes.ts";
import { ownerOnly, ownerOrBoard, ownerOrRemote } from "../../src/http/guard.ts";
import { addHookRoutes } from "../../src/http/hook-routes.ts";
import { Beckon, eventually } from "../support/beckon.ts";

const BLOCK = {
  session_id: "s1",
  cwd: "/src/shop",
  hook_event_name: "PermissionRequest",
  tool_name: "Bash",
};
const refusal = async (response) => [response.status, (await response.json()).error];

describe("the guard", () => {
  it("wants the token, and this server's own Host and Origin", async () => {
    const beckon = await new Beckon().start();
    const { url, token } = beckon.endpoint;
    const status = async (headers, path = "/v1/sessions") =>
      (await beckon.request(path, { headers })).status;
    expect(await refusal(await fetch(`${url}/v1/sessions`))).toEqual([
      401,
      expect.stringContaining("token"),
    ]);
    expect(
      (await fetch(`${url}/hooks/claude`, { method: "POST", body: JSON.stringify(BLOCK) })).status,
    ).toBe(401);
    for (const wrong of ["Bearer", `Bearer ${token}x`, `Bearer ${token.slice(0, -1)}`, token])
      expect(await status({ authorization: wrong })).toBe(401);
    expect(await status({ authorization: "" }, "/nowhere")).toBe(401);
    for (const host of ["example.test", "127.0.0.1:1", "localhost"])
      expect(await status({ host })).toBe(403);
    for (const origin of ["https://example.test", "http://127.0.0.1:1", "null"])
      expect(await status({ origin })).toBe(403);
    expect(await status({ origin: url })).toBe(200);
    expect(await beckon.rows()).toEqual([]);
  });

  it("lets the board's key do nothing but the board's work", async () => {
    const beckon = await new Beckon().start();
    const code = new URL((await (await beckon.post("/v1/board")).json()).url).hash.slice(
      "#code=".length,
    );
    const { key } = await (await beckon.post("/board/key", { code }, { authorization: "" })).json();
    const headers = { authorization: `Bearer ${key}` };
    expect((await beckon.request("/v1/sessions", { headers })).status).toBe(200);
    for (const path of [
      "/hooks/claude",
      "/v1/stop",
      "/v1/board",
      "/v1/switches/login",
      "/v1/launches",
    ])
      expect((await beckon.post(path, BLOCK, headers)).status).toBe(403);
  });
});

describe("hooks", () => {
  it("answers 204 with no body, and gives a session every field", async () => {
    const beckon = await new Beckon().start();
    const response = await beckon.post("/hooks/claude", BLOCK);
    expect([response.status, await response.text()]).toEqual([204, ""]);
    const unknown = "parent snoozedUntil host pid branch contextPercent costUsd changes queued"
      .split(" ")
      .map((field) => [field, null]);
    expect(await beckon.snapshot()).toMatchObject({
      attention: 1,
      sessions: [
        {
          number: 101,
          sessionId: "s1",
          agent: "claude",
          name: "shop",
          state: "blocked",
          reason: "permission",
          collisions: [],
          ...Object.fromEntries(unknown),
        },
      ],
    });
  });

  it("refuses bad input with its cause, and changes nothing", async () => {
    const beckon = await new Beckon().start();
    const raw = (body, path = "/hooks/claude") => beckon.request(path, { method: "POST", body });
    expect((await beckon.post("/hooks/claude/SomethingNew", { session_id: "s" })).status).toBe(204);
    expect((await beckon.post("/hooks/claude/constructor", { session_id: "s" })).status).toBe(204);
    expect(await refusal(await beckon.post("/hooks/clod", BLOCK))).toEqual([
      404,
      'no agent is named "clod"',
    ]);
    for (const body of ["", "{", "[]", "null"])
      expect(await refusal(await raw(body))).toEqual([400, expect.stringContaining("JSON")]);
    expect(await refusal(await beckon.post("/hooks/claude/Stop", {}))).toEqual([
      400,
      "the payload names no session",
    ]);
    expect(
      await refusal(await beckon.post("/hooks/custom", { session: "s", state: "stuck" })),
    ).toEqual([400, expect.stringMatching(/^state: expected one of blocked/)]);
    expect(await refusal(await beckon.post("/hooks/custom", { state: "done" }))).toEqual([
      400,
      "session: expected text",
    ]);
    const huge = Buffer.alloc((16 << 20) + 1, " ");
    expect(await refusal(await raw(huge))).toEqual([413, "the body is larger than 16 MB"]);
    expect(
      await refusal(await raw(new Blob([huge]).stream().pipeThrough(new TransformStream()))),
    ).toEqual([413, "the body is larger than 16 MB"]);
    expect(await beckon.rows()).toEqual([]);
  });

  it("takes 5 MB of tool output like any other, and a payload in UTF-16", async () => {
    const beckon = await new Beckon().start();
    await beckon.request("/hooks/claude", {
      method: "POST",
      body: Buffer.from(`\ufeff${JSON.stringify({ ...BLOCK, cwd: "/src/магазин" })}`, "utf16le"),
    });
    await beckon.post("/hooks/claude/PostToolUse", {
      ...BLOCK,
      tool_response: "x".repeat(5 << 20),
    });
    expect(await beckon.rows()).toMatchObject([{ state: "working", name: "магазин" }]);
  });

  it("neutralises control characters in a folder's name", async () => {
    const beckon = await new Beckon().start();
    await beckon.post("/hooks/claude", {
      ...BLOCK,
      cwd: "/src/-rf $(id) #(id) <b>\x1b]0;x\x07\n|",
    });
    expect((await beckon.rows())[0].name).toBe("-rf $(id) #(id) <b> ]0;x |");
    for (const args of [[], ["--format", "swiftbar"], ["--format", "waybar"]]) {
      const { stdout } = await beckon.run("status", ...args);
      expect(stdout).toContain("$(id)");
      expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
    }
    expect((await beckon.run("status", "--format", "waybar")).stdout).not.toContain("<b>");
    expect((await beckon.run("status", "--format", "swiftbar")).stdout).toContain("]0;x ¦");
  });
});

describe("actions", () => {
  it("finds a session by id, number or name, and says what is wrong with a call", async () => {
    const beckon = await new Beckon().start();
    await beckon.post("/hooks/claude", BLOCK);
    const [{ id }] = await beckon.rows();
    const act = async (named, action, body) => beckon.post(`/v1/sessions/${named}/${action}`, body);
    expect((await (await act(id, "rename", { name: "Till" })).json()).session.name).toBe("Till");
    expect(
      (await (await act("till", "snooze", { for: "1h30m" })).json()).session.needsAttention,
    ).toBe(false);
    expect((await (await act(101, "unsnooze")).json()).session.needsAttention).toBe(true);
    expect((await (await act(101, "rename", { name: "" })).json()).session.name).toBe("shop");
    for (const body of [
      { for: "soon" },
      { for: 20 },
      { for: "-5m" },
      { for: "0s" },
      { minutes: 5 },
    ])
      expect((await act(101, "snooze", body)).status).toBe(400);
    expect((await act(101, "approve")).status).toBe(404);
    expect((await act(999, "focus")).status).toBe(404);
    await beckon.post("/hooks/claude", { ...BLOCK, session_id: "s2" });
    expect(await refusal(await act("shop", "mute"))).toEqual([
      409,
      expect.stringMatching(/101 .*, 102 /),
    ]);
    expect(await (await act(101, "focus")).json()).toMatchObject({
      reached: "nothing",
      where: "/src/shop",
      session: { seen: false },
    });
  });
});

describe("the event stream", () => {
  it("sends the snapshot at once and at each change", async () => {
    const beckon = await new Beckon().start();
    const reader = (await beckon.request("/v1/events")).body
      .pipeThrough(new TextDecoderStream())
      .getReader();
    const next = async () => JSON.parse((await reader.read()).value.replace(/^data: /, ""));
    expect(await next()).toEqual(await beckon.snapshot());
    await beckon.post("/hooks/claude", BLOCK);
    expect(await next()).toEqual(await beckon.snapshot());
    await reader.cancel();
  });

  it("owes a reader that stalls only the latest snapshot, and serves the others meanwhile", async () => {
    const beckon = await new Beckon().start();
    const report = (session, caption) =>
      beckon.post("/hooks/custom", {
        session,
        state: "blocked",
        caption,
        cwd: `/${"x".repeat(4000)}/a`,
      });
    for (let index = 0; index < 250; index++) await report(`s${index}`);
    const { url, token } = beckon.endpoint;
    const stalled = connect(Number(new URL(url).port), "127.0.0.1").pause();
    onTestFinished(() => stalled.destroy());
    stalled.write(
      `GET /v1/events HTTP/1.1\r\nhost: ${new URL(url).host}\r\nauthorization: Bearer ${token}\r\n\r\n`,
    );
    const changes = 60;
    for (let index = 1; index <= changes; index++)
      await report("s0", `change ${index}`).then(() => Bun.sleep(40));
    expect((await beckon.snapshot()).attention).toBe(250);
    let text = "";
    stalled.on("data", (chunk) => (text += chunk)).resume();
    await eventually(() => expect(text.includes(`"change ${changes}"`)).toBe(true));
    expect(text.split("data: ").length).toBeLessThan(changes / 2);
  });
});

it.skipIf(process.platform === "win32")("keeps all its files private", async () => {
  const beckon = await new Beckon().start();
  await beckon.post("/hooks/claude", BLOCK);
  const home = beckon.env.BECKON_HOME;
  const files = [home, ...fs.readdirSync(home).map((name) => join(home, name))];
  expect(files.filter((file) => fs.statSync(file).mode & 0o077)).toEqual([]);
});

it("gives every route but the board's page a permission", () => {
  const routes = new Hono();
  addHookRoutes(routes, {});
  addApiRoutes(routes, {});
  const permissions = [ownerOnly, ownerOrBoard, ownerOrRemote];
  const byRoute = Map.groupBy(routes.routes, ({ method, path }) => `${method} ${path}`);
  const open = [...byRoute].filter(([, [first]]) => !permissions.includes(first.handler));
  expect([byRoute.size > 10, open]).toEqual([true, []]);
});
