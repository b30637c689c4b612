import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { openSetup } from "../../src/setup/interactive.ts";
import { launcherPath } from "../../src/setup/launcher.ts";
import { loginEnabled, loginItem, repairLogin, setLogin } from "../../src/setup/login.ts";
import { linuxSetup } from "../../src/setup/platforms/linux.ts";
import { macosSetup } from "../../src/setup/platforms/macos.ts";
import { runKey, windowsSetup } from "../../src/setup/platforms/windows.ts";
import { eventually, tempFolder } from "../support/beckon.ts";
import { describeOnPosix, execute } from "./support.ts";

let home = "";
beforeEach(() => {
  home = tempFolder();
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  vi.stubEnv("BECKON_HOME", join(home, process.platform === "win32" ? "a b" : "a b'c\"$d%f`"));
});
afterEach(() => vi.unstubAllEnvs());

describeOnPosix(
  { "desktop-file-validate": "desktop-file-utils", gio: "libglib2.0-bin" },
  "the XDG autostart entry",
  () => {
    const entry = () => join(home, ".config/autostart/beckon.desktop");

    it.runIf(process.platform === "linux")(
      "is valid, and a desktop's launcher runs it from a hostile folder",
      async () => {
        await setLogin(true);
        expect(await execute(["desktop-file-validate", entry()])).toMatchObject({
          code: 0,
          stdout: "",
        });
        fs.writeFileSync(launcherPath(), `echo "$1" >'${home}/ran'`);
        await execute(["gio", "launch", entry()]);
        await eventually(() => expect(fs.readFileSync(join(home, "ran"), "utf8")).toBe("start\n"));
      },
    );

    it.runIf(process.platform === "linux")(
      "is off until it is asked for, and after the desktop's settings have switched it off",
      async () => {
        await repairLogin();
        expect([await loginEnabled(), fs.readdirSync(home)]).toEqual([false, []]);
        await setLogin(true);
        expect(await loginEnabled()).toBe(true);
        fs.appendFileSync(entry(), "Hidden=true\n");
        await repairLogin();
        expect([await loginEnabled(), await loginItem.state()]).toEqual([false, "outdated"]);
      },
    );
  },
);

describeOnPosix({}, "the launcher", () => {
  it("runs this Beckon with no variables at all, once a start has pointed it away from a moved install", async () => {
    await setLogin(true);
    fs.writeFileSync(launcherPath(), linuxSetup.launcherText(["/gone/beckon"], {}));
    await repairLogin();
    const { stdout } = await execute([
      "env",
      "-i",
      `HOME=${home}`,
      launcherPath(),
      "install",
      "codex",
      "--dry-run",
    ]);
    expect(stdout).toContain("d%f`/hook' codex Stop");
  });

  it("falls back on the beckon of the user's PATH when an upgrade has taken its program away", async () => {
    fs.writeFileSync(join(home, "beckon"), '#!/bin/sh\necho "new $1"\n', { mode: 0o755 });
    const text = linuxSetup.launcherText([process.execPath, "/gone/beckon.js"], {
      PATH: `.:${home}`,
    });
    expect((await execute(["env", "-i", "/bin/sh", "-c", text, "launcher", "start"])).stdout).toBe(
      "new start\n",
    );
  });
});

describe("macOS and Windows", () => {
  it("writes a LaunchAgent in which the path stays text", async () => {
    const item = macosSetup.loginItem("/Users/a&b/<x>/beckon-launcher");
    await item.install();
    const plist = fs.readFileSync(join(home, "Library/LaunchAgents/beckon-tray.plist"), "utf8");
    expect(plist).toContain(
      "<array><string>/Users/a&amp;b/&lt;x&gt;/beckon-launcher</string><string>start</string></array>",
    );
    expect(await item.state()).toBe("installed");
    await item.remove();
    expect(await item.state()).toBe("absent");
  });

  it("sets a Run key that names only the launcher, and reports a refusal", async () => {
    const calls = [];
    const runner = async (command) => ({
      ok: calls.push(command.join("|")) < 3,
      stderr: "Access is denied.\r\n",
    });
    const item = runKey("C:\\A B\\launcher.cmd", runner);
    await item.install();
    await expect(item.remove()).rejects.toThrow("Access is denied.");
    const key = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run|/v|Beckon";
    expect(calls).toEqual([
      `reg.exe|add|${key}|/t|REG_SZ|/d|"C:\\A B\\launcher.cmd" login|/f`,
      `reg.exe|query|${key}`,
      `reg.exe|delete|${key}|/f`,
    ]);
  });

  it.each([
    ["installed", true, '    Beckon    REG_SZ    "C:\\Beckon\\launcher.cmd" login\r\n\r\n'],
    ["outdated", true, '    Beckon    REG_SZ    "C:\\Beckon\\launcher.cmd" start\r\n'],
    ["absent", false, ""],
  ])("tells that a Run key is %s, so that install can renew it", async (state, ok, stdout) => {
    expect(await runKey("launcher.cmd", async () => ({ ok, stdout })).state()).toBe(state);
  });

  it("gives Windows a batch launcher", () => {
    const text = windowsSetup.launcherText(["C:\\Users\\Zoë\\beckon.exe"], {
      USERPROFILE: "C:\\Users\\Zoë",
      BECKON_HOME: "D:\\5%",
    });
    expect(text).toContain('set "BECKON_HOME=D:\\5%%"\r\n');
    expect(text).toContain(
      'goto moved\r\n"%USERPROFILE%\\beckon.exe" %* & exit /b\r\n:moved\r\nbeckon %*',
    );
  });
});

describeOnPosix({}, "setting up from the menu", () => {
  it.skipIf(process.platform !== "linux")(
    "runs install, which shows and asks, in the first terminal that opens",
    async () => {
      const terminal = (name, script) =>
        fs.writeFileSync(join(home, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
      terminal("xdg-terminal-exec", "exit 1");
      terminal("x-terminal-emulator", `shift; echo n | HOME='${home}' "$@" >'${home}/screen'`);
      fs.mkdirSync(join(home, ".factory"));
      vi.stubEnv("PATH", `${home}:/usr/bin:/bin`);
      await openSetup();
      await eventually(() =>
        expect(fs.readFileSync(join(home, "screen"), "utf8")).toMatch(
          /droid Stop[\s\S]*\[y\/N\][\s\S]*Press Enter/,
        ),
      );
      expect(fs.readdirSync(join(home, ".factory"))).toEqual([]);
    },
  );
});
