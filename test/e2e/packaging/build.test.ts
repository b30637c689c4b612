import * as fs from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { buildExtension } from "../../../src/gnome-shell/build.ts";
import { execute } from "../../setup/support.ts";
import { Beckon, eventually } from "../../support/beckon.ts";
import { PANEL_PROGRAMS } from "../../support/desktop.ts";
import { describeWith } from "../../support/needs.ts";
import { hostileFolder, machine, ROOT } from "./machine.ts";

const out = join(process.env.HOME, "build");
const program = join(out, `beckon-linux-${process.arch}`);

// The desktop test is imported below, and gets the build in place of the source.
vi.mock("../../support/desktop-beckon.ts", async (original) => ({
  async beckonOnDesktop(settings, options) {
    const rig = await (await original()).beckonOnDesktop(settings, {
      ...options,
      command: [program],
    });
    rig.beckon.env.PATH = machine(null).env.PATH;
    return rig;
  },
}));

describeWith(
  { ...PANEL_PROGRAMS, tmux: "tmux", xterm: "xterm", curl: "curl" },
  "the single-file build for Linux",
  () => {
    // From a copy that is then deleted, so that no path into the checkout can hide a file that is not inside.
    beforeAll(async () => {
      const copy = join(out, "source");
      fs.mkdirSync(copy, { recursive: true });
      const files = [
        "build.ts",
        "package.json",
        "tsconfig.json",
        "scripts",
        "src",
        "icons",
        "node_modules",
      ];
      await execute(
        [
          "tar",
          "-chf",
          join(out, "all.tar"),
          "--exclude=node_modules/bun",
          "--exclude=node_modules/@oven",
          "--exclude=node_modules/@biomejs",
          "--exclude=node_modules/@typescript",
          ...files,
        ],
        {
          cwd: ROOT,
        },
      );
      await execute(["tar", "-xf", join(out, "all.tar")], { cwd: copy });
      const { code, stderr } = await execute(
        [process.execPath, "run", "build", "--out", out, `linux-${process.arch}`],
        {
          cwd: copy,
        },
      );
      expect(code, stderr).toBe(0);
      fs.rmSync(copy, { recursive: true });
    });

    describe("with no Bun on PATH", async () => {
      await import("../tray.test.ts");
    });

    it("carries the GNOME extension", async () => {
      const beckon = new Beckon({ XDG_CURRENT_DESKTOP: "GNOME", GSETTINGS_BACKEND: "memory" }, [
        program,
      ]);
      await beckon.run("install", "codex", "--yes", "--no-login");
      const file = ".local/share/gnome-shell/extensions/beckon@beckon-tray/extension.js";
      expect(fs.readFileSync(join(beckon.home, file), "utf8")).toContain(await buildExtension());
    });

    it("keeps login item and hooks through an upgrade into a new versioned folder", async () => {
      const { home, env, succeed } = machine(null);
      const inCellar = (version) => join(home, "brew/Cellar/beckon", version);
      function pour(version) {
        fs.cpSync(program, join(inCellar(version), "bin/beckon"));
        fs.mkdirSync(join(home, "brew/opt"), { recursive: true });
        fs.rmSync(join(home, "brew/opt/beckon"), { force: true });
        fs.symlinkSync(inCellar(version), join(home, "brew/opt/beckon"));
      }
      pour("1.0.0");
      await succeed([join(inCellar("1.0.0"), "bin/beckon"), "install", "droid", "--yes"]);
      const settings = fs.readFileSync(join(home, ".factory/settings.json"), "utf8");
      const { command } = JSON.parse(settings).hooks.SessionStart[0].hooks[0];
      const state = join(home, ".local/state/beckon");
      const atLogin = new Beckon({ ...env, BECKON_HOME: state }, [join(state, "beckon-launcher")]);
      await atLogin.start();

      // The old folder stays until the package manager cleans up, and must not be started again.
      pour("2.0.0");
      expect((await atLogin.run("start", "--no-tray")).stdout).toContain("Run `beckon install`");
      await atLogin.stop();
      await atLogin.start();
      expect(fs.readlinkSync(`/proc/${atLogin.endpoint.pid}/exe`)).toContain("/2.0.0/");
      fs.rmSync(inCellar("1.0.0"), { recursive: true });
      await execute(["/bin/sh", "-c", command], { input: JSON.stringify({ session_id: "one" }) });
      await eventually(async () =>
        expect(await atLogin.rows()).toMatchObject([{ agent: "droid" }]),
      );
    });

    it("installs a working plugin and login item, serves the board, and ignores the folder it is started in", async () => {
      const { home, env, succeed } = machine(null);
      const { folder, touched } = hostileFolder();
      await succeed([program, "install", "opencode", "kimi", "codex", "--yes"], folder);
      expect(touched()).toEqual([]);

      const state = join(home, ".local/state/beckon");
      const beckon = await new Beckon({ ...env, BECKON_HOME: state }, [
        join(state, "beckon-launcher"),
      ]).start();
      const host = `
      const plugin = await (await import(process.argv[1])).default({ directory: process.cwd() });
      await plugin.event({ event: { type: "session.status", properties: { sessionID: "one", status: { type: "busy" } } } });
      await Bun.stdin.text();`;
      const opencode = Bun.spawn(
        [process.execPath, "-e", host, join(home, ".config/opencode/plugins/beckon.js")],
        {
          stdin: "pipe",
          env,
        },
      );
      await eventually(async () =>
        expect(await beckon.rows()).toMatchObject([{ agent: "opencode", state: "working" }]),
      ).finally(() => opencode.kill());

      const board = new URL((await beckon.run("open", "--print")).stdout.trim());
      const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(board)).text())[1];
      expect(await (await fetch(new URL(script, board))).text()).toContain("/v1/events");
      expect((await beckon.run("config", "--defaults")).stdout).toContain('"snooze": "20m"');
      expect((await beckon.run("doctor", "--json")).stdout).toContain("Codex");
    });
  },
);
