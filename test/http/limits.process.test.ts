import * as fs from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";

const MAX_MB = 250;
const BLOCK = { session_id: "s1", cwd: "/src/shop", tool_name: "Bash" };

/** Ends a watcher that outgrows twice the limit, so that a fault cannot take the machine's memory. */
function watchMemory({ process }) {
  const megabytes = (field) => {
    const status = fs.readFileSync(`/proc/${process.pid}/status`, "utf8");
    return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
  };
  const timer = setInterval(() => megabytes("VmRSS") > 2 * MAX_MB && process.kill("SIGKILL"), 50);
  onTestFinished(() => clearInterval(timer));
  return () => megabytes("VmHWM");
}

describe.runIf(process.platform === "linux")("the watcher's memory", () => {
  it("stays bounded under forty bodies of 15 MB at once, and loses none", async () => {
    const beckon = await new Beckon().start();
    const peak = watchMemory(beckon);
    const body = Buffer.from(JSON.stringify({ ...BLOCK, tool_response: "x".repeat(15 << 20) }));
    const answers = await Promise.all(
      Array.from({ length: 40 }, () =>
        beckon.request("/hooks/claude/PostToolUse", { method: "POST", body }),
      ),
    );
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([204]));
    expect(peak()).toBeLessThan(MAX_MB);
  });

  it.each([
    ["numbers", "1"],
    ["objects", "{}"],
    ["texts", '"\\\\"'],
  ])("stays bounded under a long list of %s, within the limit or past it", async (_, item) => {
    const beckon = await new Beckon().start();
    const peak = watchMemory(beckon);
    const post = async (count) => {
      const body = `{"session_id":"s","background_tasks":[${`${item},`.repeat(count)}${item}]}`;
      return (await beckon.request("/hooks/claude/Stop", { method: "POST", body })).status;
    };
    expect([await post(3_000_000), await post(199_000)]).toEqual([413, 204]);
    expect(peak()).toBeLessThan(MAX_MB);
  });

  it("stays bounded under an endless body, an endless line and a line that is a long list", async () => {
    const beckon = await new Beckon().start();
    const peak = watchMemory(beckon);
    const megabyte = Buffer.alloc(1 << 20, " ");
    let sent = 0;
    const body = new ReadableStream({
      pull: (stream) => (sent++ < 1024 ? stream.enqueue(megabyte) : stream.close()),
    });
    expect((await beckon.request("/hooks/claude", { method: "POST", body })).status).toBe(413);
    const transcript_path = beckon.write(".claude/projects/shop/s.jsonl", "");
    await beckon.post("/hooks/claude/UserPromptSubmit", { session_id: "s", transcript_path });
    fs.truncateSync(transcript_path, 2 ** 32);
    const line = (content) => `\n${JSON.stringify({ type: "user", message: { content } })}\n`;
    fs.appendFileSync(transcript_path, line("[Request interrupted by user]"));
    await eventually(async () =>
      expect(await beckon.rows()).toMatchObject([{ state: "interrupted" }]),
    );
    fs.appendFileSync(transcript_path, line(Array(5_000_000).fill({})) + line("Go on"));
    await eventually(async () => expect(await beckon.rows()).toMatchObject([{ state: "working" }]));
    expect(peak()).toBeLessThan(MAX_MB);
  });
});

it("does not take the commas in a long text for a list", async () => {
  const beckon = await new Beckon().start();
  const payload = { ...BLOCK, tool_input: { content: 'a,"b\\",'.repeat(300_000) } };
  expect((await beckon.post("/hooks/claude/PermissionRequest", payload)).status).toBe(204);
});

it("closes connections that nobody uses, and keeps a silent event stream open", async () => {
  const beckon = await new Beckon().start();
  const { url, socket } = beckon.endpoint;
  const events = (await beckon.request("/v1/events")).body.getReader();
  await events.read();
  const places = [
    { port: new URL(url).port, host: "127.0.0.1" },
    ...(socket ? [{ path: socket }] : []),
  ];
  const closings = places.flatMap((place) =>
    ["", "GET /v1/ses"].map((sent) => {
      const connection = connect(place, () => connection.write(sent));
      return new Promise((resolve) =>
        connection.on("error", resolve).on("close", resolve).resume(),
      );
    }),
  );
  await Promise.all(closings);
  await beckon.post("/hooks/claude/PermissionRequest", BLOCK);
  expect(Buffer.from((await events.read()).value).toString()).toContain('"attention":1');
});

it("does not count a HEAD request as a reader of the event stream", async () => {
  const beckon = await new Beckon().start();
  for (let count = 0; count < 110; count++) await beckon.request("/v1/events", { method: "HEAD" });
  const { status, body } = await beckon.request("/v1/events");
  await body.cancel();
  expect(status).toBe(200);
});

describe.skipIf(process.platform === "win32")("the socket", () => {
  it("is private, wants the token, and is taken over after a kill", async () => {
    const beckon = await new Beckon().start();
    await beckon.stop("SIGKILL");
    await beckon.start();
    const unix = join(beckon.env.BECKON_HOME, "hook.sock");
    const status = async (headers) =>
      (await fetch("http://localhost/v1/sessions", { unix, headers })).status;
    const authorization = `Bearer ${beckon.endpoint.token}`;
    expect([await status({ authorization }), await status({})]).toEqual([200, 401]);
    expect(fs.statSync(unix).mode & 0o777).toBe(0o600);
  });

  it("keeps commands from sending the token to whoever has the pid and the port after a kill", async () => {
    const beckon = await new Beckon().start();
    await beckon.stop("SIGKILL");
    const heard = [];
    const other = Bun.serve({
      hostname: "127.0.0.1",
      port: new URL(beckon.endpoint.url).port,
      fetch: ({ url }) => heard.push(url) && Response.json({}),
    });
    onTestFinished(() => void other.stop(true));
    beckon.write(".beckon/endpoint.json", { ...beckon.endpoint, pid: process.pid });
    expect([(await beckon.run("status")).code, heard]).toEqual([1, []]);
  });
});
