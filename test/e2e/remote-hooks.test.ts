import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { linuxProcesses } from "../../src/platform/linux/processes.ts";
import { run } from "../../src/system/run.ts";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { SSH_PROGRAMS, startSshd } from "../support/sshd.ts";

const ASKING = {
  session_id: "far-1",
  cwd: "/srv/shop",
  tool_name: "Bash",
  tool_input: { command: "cargo test" },
};

async function linked(host = "devbox") {
  const box = await startSshd();
  const beckon = await new Beckon().start();
  const added = await beckon.run(
    "remote",
    host,
    "claude",
    "--hooks-only",
    "--yes",
    "--ssh-config",
    box.config,
  );
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining("Linked.") });
  const commandOf = (event) =>
    JSON.parse(box.read(".claude/settings.json")).hooks[event][0].hooks[0].command;
  /** Runs the installed command on the far side, as the agent would. */
  const fire = (event, more) =>
    run(["ssh", "-F", box.config, "direct", commandOf(event)], {
      input: JSON.stringify({ ...ASKING, hook_event_name: event, ...more }),
      timeoutMs: 20_000,
    });
  const shows = (...rows) =>
    eventually(async () => expect(await beckon.rows()).toMatchObject(rows));
  return { box, beckon, commandOf, fire, shows };
}

describeWith({ ...SSH_PROGRAMS, tmux: "tmux" }, "an agent on a host with hooks alone", () => {
  it("is a row with its host, unknown while the link is cut, and back when it is restored", async () => {
    const { box, beckon, fire, shows } = await linked();
    expect(await fire("PermissionRequest")).toMatchObject({ code: 0, stdout: "", stderr: "" });
    const blocked = {
      host: "devbox",
      hooksOnly: true,
      name: "shop",
      state: "blocked",
      caption: "running cargo test",
      needsAttention: true,
    };
    await shows(blocked);

    box.wire.cut();
    await shows({ host: "devbox", state: "unknown", needsAttention: false });
    expect((await beckon.run("remote")).stdout).toMatch(/^devbox: down: /);
    expect(await fire("Notification", { notification_type: "auth_success" })).toMatchObject({
      code: 0,
      stdout: "",
      stderr: "",
    });
    box.wire.restore();
    // The hook's own process ended long ago: a row that was checked against local pids would be gone.
    await shows(blocked);
    await fire("Stop");
    await shows({ state: "done" });
  });

  it("leaves no ssh behind a kill -9, and is linked again at the next start", async () => {
    const { beckon, fire, shows } = await linked();
    const table = linuxProcesses();
    const tunnels = table
      .all()
      .filter(({ parent, name }) => parent === beckon.process.pid && name === "ssh");
    expect(tunnels).toHaveLength(1);
    await beckon.stop("SIGKILL");
    await eventually(() => expect(table.get(tunnels[0].pid)).toBeUndefined());
    await beckon.start();
    await eventually(async () =>
      expect((await beckon.run("remote")).stdout).toBe("devbox: linked, with hooks alone\n"),
    );
    await fire("PermissionRequest");
    await shows({ host: "devbox", state: "blocked" });
  });

  it("has a private token that only posts hooks, and nothing once the host is removed", async () => {
    const { box, beckon } = await linked();
    const { token, socket } = JSON.parse(box.read(".beckon-remote/endpoint.json"));
    const modes = [
      join(box.home, ".beckon-remote"),
      socket,
      join(beckon.env.BECKON_HOME, "remotes.json"),
    ].map((path) => fs.statSync(path).mode & 0o77);
    expect([modes, token === beckon.endpoint.token]).toEqual([[0, 0, 0], false]);
    const headers = { authorization: `Bearer ${token}` };
    for (const [method, path] of [
      ["GET", "sessions"],
      ["GET", "events"],
      ["GET", "stats"],
      ["POST", "board"],
      ["POST", "next"],
    ]) {
      expect([401, 403]).toContain(
        (await fetch(`http://localhost/v1/${path}`, { unix: socket, method, headers })).status,
      );
    }
    expect(await beckon.run("remote", "devbox", "--remove", "--yes")).toMatchObject({ code: 0 });
    expect(
      (await beckon.post("/hooks/custom", { session: "x", state: "blocked" }, headers)).status,
    ).toBe(401);
  });

  it("is focused in the local pane whose ssh holds its connection", async () => {
    const { box, beckon, commandOf, shows } = await linked();
    const socket = join(tempFolder(), "tmux");
    const tmux = async (...args) =>
      (
        await run(["tmux", "-S", socket, "-f", "/dev/null", ...args], { timeoutMs: 10_000 })
      ).stdout.trim();
    onTestFinished(() => tmux("kill-server"));
    box.write("payload", JSON.stringify({ ...ASKING, hook_event_name: "PermissionRequest" }));
    box.write("agent", `{ ${commandOf("PermissionRequest")}; } <"$HOME/payload"; read -r answer`);
    const login = ["ssh", "-t", "-F", box.config];
    await tmux("new-session", "-d", "-n", "agent", ...login, "direct", 'sh "$HOME/agent"');
    await tmux("new-window", "-n", "other", ...login, "devbox", "cat");
    await shows({ host: "devbox", state: "blocked" });
    await beckon.run("focus", "shop");
    expect(await tmux("display-message", "-p", "#{window_name}")).toBe("agent");
  });
});

it("gives a container a token that names it, with no tunnel", async () => {
  const beckon = await new Beckon().start();
  const { stdout } = await beckon.run("remote", "sandbox", "--token");
  expect((await beckon.run("remote", "sandbox", "--token")).stdout).toBe(stdout);
  const headers = { authorization: `Bearer ${stdout.trim()}`, host: "localhost" };
  expect(
    (await beckon.post("/hooks/custom", { session: "build", state: "blocked" }, headers)).status,
  ).toBe(204);
  await eventually(async () =>
    expect(await beckon.rows()).toMatchObject([{ host: "sandbox", state: "blocked" }]),
  );
});
