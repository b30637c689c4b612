import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { execute } from "../../setup/support.ts";
import { Beckon, eventually } from "../../support/beckon.ts";
import { PANEL_PROGRAMS } from "../../support/desktop.ts";
import { beckonOnDesktop } from "../../support/desktop-beckon.ts";
import { describeWith } from "../../support/needs.ts";
import { freshCheckout, hostileFolder, machine } from "./machine.ts";

const SOURCES = {
  async tarball(checkout) {
    const name = await machine("npm").succeed(["npm", "pack", "--silent"], checkout);
    return join(checkout, name.trim());
  },
  async "git URL"(checkout) {
    const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    for (const step of ["init -q", "add .", "commit -qm all"])
      await execute([...git, ...step.split(" ")], { cwd: checkout });
    return `git+file://${checkout}`;
  },
};

/** A Node older than 22.15 stays as the watcher's parent, and passes on only a signal it can catch. */
async function start(beckon, flags) {
  beckon.isWatcher = () => true;
  onTestFinished(() => beckon.stop());
  await beckon.start(flags);
}

describeWith(
  { ...PANEL_PROGRAMS, git: "git", npm: "npm", curl: "curl" },
  "a global install",
  () => {
    it.each([
      ["npm", "tarball"],
      ["npm", "git URL"],
      ["bun", "tarball"],
      ["bun", "git URL"],
    ])(
      "with only %s, from a %s, runs the tray and ignores the folder it is started in",
      async (runtime, source) => {
        const checkout = await freshCheckout();
        const { env, succeed } = machine(runtime);
        await succeed([runtime, "install", "-g", await SOURCES[source](checkout)]);
        fs.rmSync(checkout, { recursive: true });

        const { folder, touched } = hostileFolder();
        await succeed(["beckon", "install", "codex", "--yes", "--no-login"], folder);
        const command = ["/bin/sh", "-c", 'cd "$0" && exec beckon "$@"', folder];
        const { beckon, report, seeIcon } = await beckonOnDesktop(
          { tray: runtime === "npm" ? "systray2" : "dbus" },
          { command },
        );
        beckon.env.PATH = env.PATH;
        await start(beckon, []);
        await report("shop", "blocked");
        await seeIcon("1");
        expect(touched()).toEqual([]);
      },
    );

    it("has no install script, and warns of nothing but packages that prefer a newer Node", async () => {
      const { env } = machine("npm");
      const tarball = await SOURCES.tarball(await freshCheckout());
      const { code, stderr } = await execute(["/usr/bin/env", "npm", "install", "-g", tarball], {
        env,
      });
      expect([code, stderr.replace(/^npm warn EBADENGINE.*\n/gim, "")]).toEqual([0, ""]);
    });

    it("finds its Bun although install scripts are off, and keeps hooks and login item through a move", async () => {
      const { home, env, succeed } = machine("npm");
      await succeed([
        "npm",
        "install",
        "-g",
        "--ignore-scripts",
        await SOURCES.tarball(await freshCheckout()),
      ]);
      await succeed(["beckon", "install", "droid", "--yes"]);
      const read = (path) => fs.readFileSync(join(home, path), "utf8");
      const settings = read(".factory/settings.json");

      fs.renameSync(join(home, "prefix"), join(home, "moved"));
      const state = { ...env, BECKON_HOME: join(home, ".local/state/beckon") };
      const moved = new Beckon(state, [join(home, "moved/bin/beckon")]);
      await start(moved);
      await moved.stop();

      const [, shell, launcher] = /^Exec=(\S+) "(.*)" start$/m.exec(
        read(".config/autostart/beckon.desktop"),
      );
      const atLogin = await new Beckon({ ...state, PATH: "" }, [shell, launcher]).start();
      const { command } = JSON.parse(settings).hooks.SessionStart[0].hooks[0];
      await execute(["/bin/sh", "-c", command], {
        input: JSON.stringify({ session_id: "one", cwd: home }),
      });
      expect(await atLogin.rows()).toMatchObject([{ agent: "droid" }]);
      expect(read(".factory/settings.json")).toBe(settings);
    });
  },
);

describeWith({ git: "git", npm: "npm" }, "a fresh checkout", () => {
  it.each(["npm", "bun"])(
    "sets itself up with only %s, passes a test and starts",
    async (runtime) => {
      const checkout = await freshCheckout();
      const { env, succeed } = machine(runtime);
      const files = () => fs.readdirSync(checkout).filter((name) => name !== "node_modules");
      const before = files();
      expect(
        await succeed([runtime, "run", "test", "--", "test/setup/plan.test.ts"], checkout),
      ).toContain("passed");
      fs.rmSync(join(checkout, "node_modules"), { recursive: true });

      const beckon = new Beckon(env);
      const started = Bun.spawn(["/usr/bin/env", runtime, "start"], {
        env: beckon.env,
        cwd: checkout,
        detached: true,
        stdout: "ignore",
        stderr: "ignore",
      });
      onTestFinished(
        () => void (started.exitCode === null && process.kill(-started.pid, "SIGKILL")),
      );
      await eventually(async () => expect(await beckon.rows()).toEqual([]), 90_000);
      await beckon.run("stop");
      expect([await started.exited, files()]).toEqual([0, before]);
    },
  );
});
