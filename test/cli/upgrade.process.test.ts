import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import manifest from "../../package.json";
import { describeOnPosix, newcomer } from "../setup/support.ts";
import { Beckon, ENTRY, tempFolder } from "../support/beckon.ts";

const ROOT = join(ENTRY, "../..");

function olderRelease(env) {
  const copy = tempFolder();
  for (const name of ["bin", "src", "icons"])
    fs.cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  fs.symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  fs.writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, version: "0.1.9" }));
  return new Beckon(env, [process.execPath, join(copy, "bin/beckon.js")]);
}

describeOnPosix({}, "an upgrade", () => {
  it("is asked for by each command that needs it, and done by install alone", async () => {
    const beckon = newcomer();
    const old = await olderRelease(beckon.env).start();
    onTestFinished(() => beckon.run("stop"));
    const advice = "Run `beckon install` to finish the upgrade.";
    for (const command of [["stats"], ["status", "--follow"], ["doctor"], ["start"]]) {
      const { stdout, stderr } = await beckon.run(...command);
      expect(stdout + stderr, command[0]).toContain(advice);
    }
    expect((await beckon.run("report", "blocked", "--name", "shop")).code).toBe(0);

    await beckon.run("install", "--dry-run");
    expect(beckon.endpoint.pid).toBe(old.process.pid);
    expect((await beckon.run("install", "--yes", "--no-login")).code).toBe(0);
    expect([await old.process.exited, beckon.endpoint.version]).toEqual([0, manifest.version]);
    expect(await beckon.rows()).toMatchObject([{ name: "shop", state: "blocked" }]);
    const { health } = await (await beckon.request("/v1/health")).json();
    expect(health.find(({ part }) => part === "tray").detail).toContain("--no-tray");

    const { pid } = beckon.endpoint;
    await beckon.run("install", "--yes", "--no-login");
    expect(beckon.endpoint.pid).toBe(pid);
  }, 120_000);
});
