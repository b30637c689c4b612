import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { linuxSetup } from "../../src/setup/platforms/linux.ts";
import { Beckon, eventually } from "../support/beckon.ts";
import { execute, newcomer } from "./support.ts";

describe.runIf(process.platform === "linux")("the watcher that the login item starts", () => {
  async function loggedIn() {
    const beckon = newcomer();
    await beckon.run("install", "codex", "--yes");
    const item = Bun.spawn(["/bin/sh", join(beckon.env.BECKON_HOME, "beckon-launcher"), "start"], {
      env: beckon.env,
      stdio: ["ignore", "ignore", "ignore"],
    });
    onTestFinished(async () => {
      item.kill();
      await beckon.run("stop");
    });
    await eventually(() => beckon.rows());
    return { beckon, item };
  }

  it("comes back after a crash, and not after Quit", async () => {
    const { beckon, item } = await loggedIn();
    const { pid } = beckon.endpoint;
    process.kill(pid, "SIGKILL");
    await eventually(() => expect(beckon.endpoint.pid).not.toBe(pid));
    await beckon.post("/v1/stop");
    expect([await item.exited, beckon.endpoint.pid]).toEqual([0, 0]);
  });

  it("stays away when `stop` could not end it and the user then did", async () => {
    const { beckon, item } = await loggedIn();
    const { pid } = beckon.endpoint;
    process.kill(pid, "SIGSTOP");
    expect((await beckon.run("stop")).stderr).toContain("End that process");
    process.kill(pid, "SIGKILL");
    expect([await item.exited, beckon.endpoint.pid]).toEqual([0, pid]);
  });

  it("ends with its launcher at logout", async () => {
    const { beckon, item } = await loggedIn();
    item.kill("SIGHUP");
    await eventually(() => expect(beckon.endpoint.pid).toBe(0));
  });

  it("is tried after ever longer waits, and never given up", async () => {
    const beckon = new Beckon();
    const script = (name, text) => {
      fs.chmodSync(beckon.write(name, `#!/bin/sh\n${text}\n`), 0o755);
      return join(beckon.home, name);
    };
    script("sleep", 'printf "%s " "$1"; echo >>"$0.count"');
    const failing = script("failing", `[ "$(wc -l <"${beckon.home}/sleep.count")" -ge 12 ]`);
    const text = linuxSetup.launcherText([failing], {
      PATH: `${beckon.home}:/usr/bin:/bin`,
    });
    expect(await execute([script("launcher", text), "start"])).toMatchObject({
      code: 0,
      stdout: "1 2 4 8 16 32 64 128 256 256 256 256 ",
    });
  });
});
