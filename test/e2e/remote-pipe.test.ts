import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";
import { aContainer } from "../support/container.ts";
import { remoteAgent } from "../support/far-agent.ts";
import { aLaptop, enginePid, isRunning } from "../support/laptop.ts";
import { describeWith } from "../support/needs.ts";

describeWith({ bash: "bash", curl: "curl" }, "beckon remote NAME -- COMMAND", () => {
  it("follows an agent, outlives a restart of the container, and leaves nothing", async () => {
    const box = aContainer();
    const laptop = await aLaptop(box);
    box.write(".claude/settings.json", "{}");
    expect(
      await laptop.run("remote", "box", "claude", "--yes", "--", ...box.command),
    ).toMatchObject({ code: 0, stdout: expect.stringContaining("Linked.") });
    const agent = await remoteAgent(box, "shop");
    await agent.block();
    await laptop.shows({ shop: { host: "box", state: "blocked", hooksOnly: false } });

    box.refuse();
    process.kill(enginePid(box), "SIGKILL");
    await laptop.shows({ shop: "unknown" });
    await laptop.reports("box: down: container box is not running");
    expect((await laptop.run("status")).stdout).toMatch(/^The link to box is down/);
    agent.approve();
    box.admit();
    await laptop.shows({ shop: "working" });
    expect((await laptop.snapshot()).hostsDown).toEqual([]);

    // The command is remembered.
    expect(await laptop.run("remote", "box", "claude", "--yes")).toMatchObject({ code: 0 });
    const pid = enginePid(box);
    expect(await laptop.run("remote", "box", "--remove", "--yes")).toMatchObject({ code: 0 });
    await eventually(() => expect(isRunning(pid)).toBe(false));
    expect(fs.readdirSync(box.home).sort()).toEqual([".claude", ".local", "shop"]);
    expect([box.read(".claude/settings.json"), await laptop.snapshot()]).toMatchObject([
      "{}",
      { sessions: [], hostsDown: [] },
    ]);
  });

  it.each([
    [
      "fails",
      "echo 'No such container' >&2; echo 'See docker --help' >&2; exit 1",
      "No such container",
    ],
    [
      "complains in UTF-16 on stdout, as wsl.exe does",
      "printf 'N\\0o\\0 \\0W\\0S\\0L\\0'; exit 1",
      "No WSL",
    ],
    ["passes no input on", '"$@" </dev/null', "prints a folder"],
  ])("says once why, and keeps nothing, where the command %s", async (_, script, cause) => {
    const beckon = new Beckon();
    const { code, stdout, stderr } = await beckon.run(
      "remote",
      "box",
      "--yes",
      "--",
      "sh",
      beckon.write("enter", script),
    );
    expect([code, stdout, stderr.split(cause).length - 1]).toEqual([1, "", 1]);
    expect(fs.existsSync(join(beckon.env.BECKON_HOME, "remotes.json"))).toBe(false);
  });

  it.each([
    [["--"], 2],
    [["--hooks-only", "--", "env"], 2],
    [["--token", "--", "env"], 2],
    [["--", "no-such-program"], 1],
  ])("refuses %j", async (args, code) => {
    expect((await new Beckon().run("remote", "box", ...args)).code).toBe(code);
  });
});
