// Beckon.app on Linux. The bundle, its copy of Bun, the launcher and the watcher are real, and
// scripts stand in for codesign, launchctl and open.
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { startManaged } from "../../../src/cli/detach.ts";
import { stopWatcher } from "../../../src/cli/stop.ts";
import { notifierApp, notifierHealth } from "../../../src/platform/macos/notifier-app.ts";
import { launcherPath } from "../../../src/setup/launcher.ts";
import { loginItem, setLogin } from "../../../src/setup/login.ts";
import { macosApplication } from "../../../src/setup/macos-extra.ts";
import { eventually, tempFolder } from "../../support/beckon.ts";
import { describeWith } from "../../support/needs.ts";

// Vite would turn the picture's path into an address.
vi.mock("../../../icons/beckon.png", () => ({
  default: `${import.meta.dirname}/../../../icons/beckon.png`,
}));
vi.mock("../../../src/setup/platforms/current.ts", async (real) => ({
  ...(await real()),
  platformSetup: (await import("../../../src/setup/platforms/macos.ts")).macosSetup,
}));
vi.mock("../../../src/platform/macos/identity.ts", async (real) => ({
  ...(await real()),
  isAccountHome: () => true,
}));
// The real program is a Mach-O file. This one answers `-diagnose` with a sentence of the real one.
vi.mock("../../../src/platform/helpers.ts", () => ({
  unpackNotifier: async () =>
    standIn("terminal-notifier", `[ "$1" != -diagnose ] || cat '${folder}/findings'`),
}));

let folder;
const calls = () => fs.readFileSync(join(folder, "calls"), "utf8").trim().split("\n");

function standIn(name, body = "") {
  const script = `#!/bin/sh\necho "${name} $*" >> '${folder}/calls'\n${body}\n`;
  fs.writeFileSync(join(folder, name), script, { mode: 0o755 });
  return join(folder, name);
}

/** Through Python's own reader of the format. */
function readPlist(path) {
  const script =
    "import json,plistlib,sys; print(json.dumps(plistlib.load(open(sys.argv[1],'rb'))))";
  return JSON.parse(execFileSync("python3", ["-c", script, path]));
}

/** Runs a job as launchd would: its arguments and variables, from the root folder. */
function runJob(path) {
  const { ProgramArguments, EnvironmentVariables } = readPlist(path);
  const { HOME, BECKON_PROCESS_ROOT } = process.env;
  const env = { HOME, BECKON_PROCESS_ROOT, PATH: "/usr/bin:/bin", ...EnvironmentVariables };
  const job = spawn(ProgramArguments[0], ProgramArguments.slice(1), { env, cwd: "/" });
  const exited = new Promise((resolve) => job.once("exit", resolve));
  onTestFinished(() => job.kill() && exited);
  return { job, exited };
}

describe.skipIf(process.platform === "darwin")("with stand-ins", () => {
  describeWith({ python3: "python3" }, "Beckon.app", () => {
    let home;

    beforeEach(() => {
      folder = tempFolder();
      home = join(folder, "home", "Application Support & <more>");
      vi.stubEnv("BECKON_HOME", home);
      vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
      for (const name of ["codesign", "launchctl", "open"]) standIn(name);
      fs.writeFileSync(join(folder, "findings"), "");
      fs.rmSync(loginItem.place, { force: true });
    });
    afterEach(() => vi.unstubAllEnvs());

    async function startedThroughLaunchd() {
      const starting = startManaged();
      await eventually(() => expect(calls().at(-1)).toMatch(/^launchctl bootstrap gui\/\d+ /));
      return { ...runJob(join(home, "beckon-tray.plist")), endpoint: await starting };
    }

    it("is made once, takes over an older login item, and is removed", async () => {
      await setLogin(true);
      expect(await macosApplication.install()).toBeUndefined();
      expect(await macosApplication.state()).toBe("installed");
      const contents = join(home, "Beckon.app/Contents");
      expect(readPlist(join(contents, "Info.plist"))).toMatchObject({
        CFBundleIdentifier: "beckon-tray",
        LSUIElement: true,
        NSAppleEventsUsageDescription: expect.any(String),
        NSDocumentsFolderUsageDescription: expect.any(String),
        NSLocalNetworkUsageDescription: expect.any(String),
      });
      const icon = fs.readFileSync(join(contents, "Resources/Beckon.icns"));
      const pngWidth = icon.readUInt32BE(32);
      expect([icon.readUInt32BE(4), icon.readUInt32BE(12) + 8, pngWidth]).toEqual([
        icon.length,
        icon.length,
        256,
      ]);
      const job = readPlist(loginItem.place);
      expect([job.ProgramArguments[0], job.ProgramArguments.slice(-2), job.KeepAlive]).toEqual([
        join(contents, "MacOS/Beckon"),
        [launcherPath(), "start"],
        { SuccessfulExit: false },
      ]);

      await macosApplication.install();
      expect(calls().filter((call) => call.includes("--sign"))).toHaveLength(2);
      expect(calls().filter((call) => call.startsWith("open -n"))).toHaveLength(1);
      await macosApplication.remove();
      expect(await macosApplication.state()).toBe("absent");
    });

    it("is made anew when it is outdated, and stays if that fails", async () => {
      await macosApplication.install();
      const [info, answers] = ["Beckon.app/Contents/Info.plist", "automation.json"].map((name) =>
        join(home, name),
      );
      const current = fs.readFileSync(info, "utf8");
      const version = `<string>${readPlist(info).CFBundleVersion}</string>`;
      fs.writeFileSync(info, current.replace(version, "<string>1</string>"));
      fs.writeFileSync(answers, "[]");
      standIn("codesign", '[ "$1" = --verify ]');
      expect(await macosApplication.install()).toContain("codesign failed");
      expect([await macosApplication.state(), fs.existsSync(answers)]).toEqual(["outdated", true]);
      standIn("codesign");
      await macosApplication.install();
      expect([fs.readFileSync(info, "utf8"), fs.existsSync(answers)]).toEqual([current, false]);
    });

    it("fails after a crash, so that launchd starts it again, and not after a stop", async () => {
      await macosApplication.install();
      const first = await startedThroughLaunchd();
      const variables = fs.readFileSync(`/proc/${first.endpoint.pid}/environ`, "utf8").split("\0");
      expect(variables).toContain("BECKON_APP=1");
      expect(variables).not.toContain("BUN_BE_BUN=1");
      process.kill(first.endpoint.pid, "SIGKILL");
      expect(await first.exited).toBeGreaterThan(0);

      await stopWatcher();
      expect(calls().at(-1)).toMatch(/^launchctl bootout gui\/\d+\/beckon-tray$/);
      const second = await startedThroughLaunchd();
      await stopWatcher();
      expect(await second.exited).toBe(0);

      const third = await startedThroughLaunchd();
      third.job.kill("SIGTERM");
      expect(await third.exited).toBe(0);
      expect(() => process.kill(third.endpoint.pid, 0)).toThrow();
    });

    it("leaves the start to the caller when launchd refuses", async () => {
      await macosApplication.install();
      standIn("launchctl", "exit 125");
      expect(await startManaged()).toBeNull();
    });

    it("leaves no bundle, says why, and keeps a plain login item when signing fails", async () => {
      standIn("codesign", "echo 'no space' >&2; exit 1");
      await setLogin(true);
      expect(await macosApplication.install()).toContain("codesign failed: no space");
      expect(fs.readdirSync(home).filter((name) => /app|draft/.test(name))).toEqual([]);
      expect(readPlist(loginItem.place).ProgramArguments).toEqual([launcherPath(), "start"]);
      expect(await startManaged()).toBeNull();
      expect(await notifierApp(home)).toEqual({
        program: join(folder, "terminal-notifier"),
        detail: expect.stringContaining("no space"),
      });
    });

    it("tells doctor when notifications are not allowed", async () => {
      const app = await notifierApp(home);
      expect(app.program).toBe(join(home, "helpers/Beckon.app/Contents/MacOS/terminal-notifier"));
      expect(await notifierHealth(app)).toMatchObject({ ok: true });
      fs.writeFileSync(join(folder, "findings"), "  - Notifications are turned off. Enable them\n");
      expect(await notifierHealth(app)).toMatchObject({ ok: false });
    });
  });
});
