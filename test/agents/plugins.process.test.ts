// The plugin files as `install` writes them, each in a host process of its own.
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { PROOF_KEY, proofFor, recordingServer } from "../setup/support.ts";
import { Beckon, eventually } from "../support/beckon.ts";

const FILES = { opencode: ".config/opencode/plugins", pi: ".pi/agent/extensions" };
const HOSTS = {
  opencode: `const hooks = await plugin({ directory: "/src/shop" });
    const event = (type, properties) => hooks.event({ event: { type, properties: { sessionID: "s", ...properties } } });
    await Promise.all([hooks.event(), hooks.event({ event: null }), hooks["chat.params"](null)]);
    await event("session.status", { status: { type: "busy" } });
    await event("message.part.updated", { part: { type: "text", text: "PRIVATE" } });
    await event("session.updated", { info: { id: "s", title: "PRIVATE" } });
    await event("permission.asked", { id: "p", permission: "bash", patterns: ["PRIVATE"], metadata: { command: "cargo test PRIVATE" } });
    const quit = () => hooks.dispose();`,
  pi: `const handlers = {};
    plugin({ on: (name, handler) => { if (name === "input") throw new Error("no such event"); handlers[name] = handler; } });
    const context = { cwd: "/src/shop", mode: "tui", sessionManager: { getSessionId: () => "s", getSessionFile() {} } };
    if ((await handlers.project_trust({}, null)).trusted !== "undecided") process.exit(5);
    if (await handlers.agent_start({}, { get cwd() { throw new Error("stale"); } })) process.exit(6);
    await handlers.agent_start({ prompt: "PRIVATE" }, context);
    await handlers.tool_execution_start({ toolName: "bash", args: { command: "cargo test PRIVATE" } }, context);
    await handlers.ui_prompt_start({ kind: "confirm", title: "PRIVATE" }, context);
    const quit = () => handlers.session_shutdown({ reason: "quit" }, context);`,
};

describe.each(Object.keys(FILES))("the plugin for %s", (agent) => {
  async function hosted(beckon, { env = {}, onceInstalled = () => {} } = {}) {
    await beckon.run("install", agent, "--yes", "--no-login");
    onceInstalled();
    const folder = join(beckon.home, FILES[agent]);
    const host = `import plugin from ${JSON.stringify(join(folder, fs.readdirSync(folder)[0]))};
      ${HOSTS[agent]}
      console.log("blocked");
      await Bun.stdin.text();
      await quit();`;
    const child = Bun.spawn([process.execPath, beckon.write("host.mjs", host)], {
      env: { ...beckon.env, ...env },
      stdin: "pipe",
      stderr: "pipe",
    });
    onTestFinished(() => child.kill());
    await child.stdout.getReader().read();
    return child;
  }
  const ends = async (child) =>
    expect(
      [await child.stdin.end(), await child.exited, await child.stderr.text()].slice(1),
    ).toEqual([0, ""]);

  it("tells a Beckon that starts later of the block, past any proxy, and says goodbye", async () => {
    const beckon = new Beckon();
    const env = { HTTP_PROXY: "http://127.0.0.1:9", http_proxy: "http://127.0.0.1:9" };
    const child = await hosted(beckon, { env });
    await beckon.start();
    await eventually(async () =>
      expect(await beckon.rows()).toMatchObject([
        { agent, state: "blocked", caption: "running cargo test", pid: child.pid },
      ]),
    );
    await ends(child);
    await eventually(async () => expect(await beckon.rows()).toMatchObject([{ state: "exited" }]));
  });

  it("sends its events in order, and no conversation", async () => {
    const bodies = [];
    const fetch = async (request) =>
      proofFor(request) ?? new Response(null, { status: bodies.push(await request.json()) && 204 });
    const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
    onTestFinished(() => server.stop(true));
    const beckon = new Beckon();
    beckon.write(".beckon/endpoint.json", {
      url: server.url.origin,
      token: "t",
      pid: process.pid,
      proofKey: PROOF_KEY,
    });
    await ends(await hosted(beckon));
    expect(bodies.map(({ type }) => type).join(" ")).toBe(
      agent === "pi"
        ? "agent_start tool_execution_start ui_prompt_start session_shutdown"
        : "plugin.init session.status session.updated permission.asked dispose",
    );
    expect(JSON.stringify(bodies)).not.toContain("PRIVATE");
  });

  it("sends nothing to another program that has the port and the pid of a dead watcher", async () => {
    const { server, requests } = recordingServer();
    const beckon = new Beckon();
    const endpoint = { url: server.url.origin, token: "t", pid: process.pid, proofKey: "another" };
    beckon.write(".beckon/endpoint.json", endpoint);
    await ends(await hosted(beckon));
    expect((await beckon.run("status")).stderr).toContain("Beckon is not running");
    expect(requests).toEqual([]);
  });

  it("lets its host run and end when Beckon is deleted", async () => {
    const beckon = new Beckon();
    const child = await hosted(beckon);
    fs.rmSync(beckon.env.BECKON_HOME, { recursive: true });
    await ends(child);
  });

  it.skipIf(process.platform === "win32")(
    "lets its host run and end when Beckon hangs",
    async () => {
      const beckon = await new Beckon().start();
      await ends(await hosted(beckon, { onceInstalled: () => beckon.process.kill("SIGSTOP") }));
    },
  );
});
