import * as fs from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";

function program(beckon, name, text) {
  const path = beckon.write(`bin/${name}`, text);
  fs.chmodSync(path, 0o755);
  return path;
}

function running(beckon, args) {
  const child = beckon.spawn(["run", ...args], { stdin: "pipe" });
  onTestFinished(() => child.kill());
  return child;
}

describe.skipIf(process.platform === "win32")("beckon run", () => {
  it("passes input, output, arguments and the exit code through, with no watcher too", async () => {
    const child = running(new Beckon(), [
      "--",
      "sh",
      "-c",
      'read line; echo "$line $1"; yes | head -n 1; exit 7',
      "sh",
      "--help",
    ]);
    child.stdin.end(void child.stdin.write("hello\n"));
    expect([await child.stdout.text(), await child.exited]).toEqual(["hello --help\ny\n", 7]);
    expect(await child.stderr.text()).toBe("beckon: Beckon is not running.\n");
  });

  it("names and mutes the session, and passes a signal on", async () => {
    const beckon = await new Beckon().start();
    const script = `trap 'exit 9' TERM; ${beckon.command.join(" ")} report blocked; while :; do sleep 0.1; done`;
    const child = running(beckon, ["--name", "till", "--mute", "--", "sh", "-c", script]);
    await eventually(async () =>
      expect(await beckon.rows()).toMatchObject([
        { name: "till", muted: true, pid: child.pid, state: "blocked" },
      ]),
    );
    child.kill("SIGTERM");
    expect(await child.exited).toBe(9);
  });

  it("mints a session id for Claude, which binds its hooks to the terminal", async () => {
    const beckon = await new Beckon().start();
    const child = running(beckon, [
      "--name",
      "till",
      "--",
      program(beckon, "claude", '#!/bin/sh\necho "$@"; read line\n'),
      "fix it",
    ]);
    const said = new TextDecoder().decode((await child.stdout.getReader().read()).value);
    const [, session_id] = /^--session-id ([0-9a-f-]{36}) fix it\n$/.exec(said);
    expect(await beckon.rows()).toMatchObject([{ state: "unknown", sessionId: session_id }]);
    await beckon.post("/hooks/claude/SessionStart", { session_id });
    expect(await beckon.rows()).toMatchObject([
      { agent: "claude", name: "till", pid: child.pid, state: "ready" },
    ]);
  });

  it.each(["--continue", "-c", "--resume abc", "-r", "--session-id=abc", "mcp list"])(
    "mints none for `claude %s`",
    async (line) => {
      const beckon = new Beckon();
      expect(
        (
          await beckon.run(
            "run",
            "--",
            program(beckon, "claude", '#!/bin/sh\necho "$@"\n'),
            ...line.split(" "),
          )
        ).stdout,
      ).toBe(`${line}\n`);
    },
  );

  it("gives the name to the agent below a wrapper", async () => {
    const beckon = await new Beckon().start();
    const agent = program(
      beckon,
      "droid",
      `#!/bin/sh\necho '{"session_id":"d"}' | "$BECKON_HOME/hook" droid UserPromptSubmit; read line\n`,
    );
    running(beckon, ["--name", "till", "--", "sh", "-c", `${agent}; true`]);
    await eventually(async () =>
      expect(await beckon.rows()).toMatchObject([
        { agent: "droid", name: "till", state: "working", parent: null },
      ]),
    );
  });

  it("speaks fx's socket protocol", async () => {
    const beckon = await new Beckon().start();
    const fx = program(
      beckon,
      "fx",
      `#!${process.execPath}
      const socket = require("node:net").connect(process.env.HERDR_SOCKET_PATH);
      const params = { pane_id: process.env.HERDR_PANE_ID, source: "custom:fx", state: "blocked", message: "private" };
      socket.on("data", (answer) => console.log(String(answer).trim())).write(JSON.stringify({ id: "r1", method: "pane.report_agent", params }) + "\\n");
      process.on("SIGTERM", () => process.exit(3)).stdin.resume();`,
    );
    const child = running(beckon, ["--", fx]);
    await eventually(async () =>
      expect(await beckon.rows()).toMatchObject([{ agent: "fx", state: "blocked" }]),
    );
    child.kill("SIGTERM");
    expect([await child.stdout.text(), await child.exited]).toEqual([
      '{"id":"r1","result":{}}\n',
      3,
    ]);
  });

  it("exits 127 for a program that does not exist", async () => {
    expect((await new Beckon().run("run", "--", "no-such-agent")).code).toBe(127);
  });
});
