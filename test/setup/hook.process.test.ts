import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { beckonPaths } from "../../src/platform/paths.ts";
import { writeHook } from "../../src/setup/hook-script.ts";
import { windowsHookCommand } from "../../src/setup/hook-windows.ts";
import { PLATFORM_SETUPS } from "../../src/setup/platforms/current.ts";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";
import { describeOnPosix, execute, hookAndServer, recordingServer, SILENT } from "./support.ts";

const posix = (home, shell = ["/bin/sh"]) => [...shell, join(home, "hook"), "claude", "Stop"];
const windows = (home) => [process.execPath, join(home, "hook.js"), "claude", "Stop"];

function promisesOfAHook(platform, command) {
  it("posts the payload with the token, its parent and only the listed variables", async () => {
    const { home, requests } = hookAndServer({ platform });
    const env = {
      TMUX_PANE: "%3",
      TMUX: '/a b/"$(x)`y`\\,1,0',
      STY: "a\nx-forged: 1",
      WINDOW: "a\rb",
      WINDOWID: "1".repeat(20_000),
      API_KEY: "secret",
    };
    expect(await execute(command(home), { input: '{"a":"é"}', env })).toEqual(SILENT);
    const [{ headers, ...request }] = requests;
    expect(request).toEqual({ method: "POST", path: "/hooks/claude/Stop", body: '{"a":"é"}' });
    expect(headers.authorization).toBe("Bearer made-up-token");
    expect(
      Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith("x-"))),
    ).toEqual({
      "x-beckon-pid": String(process.pid),
      ...(platform === "linux" &&
        process.platform === "linux" && {
          "x-beckon-ancestors": expect.stringMatching(`^${process.pid}:\\d+$`),
        }),
      "x-beckon-env-tmux": env.TMUX,
      "x-beckon-env-tmux_pane": "%3",
    });
  });

  it("delivers 5 MB of tool output", async () => {
    const { home, requests } = hookAndServer({ platform });
    await execute(command(home), { input: "x".repeat(5 << 20) });
    expect(requests[0].body.length).toBe(5 << 20);
  });

  it("bypasses a proxy and .curlrc", async () => {
    const { home, requests } = hookAndServer({ platform });
    const proxy = recordingServer();
    const url = `http://127.0.0.1:${proxy.server.port}`;
    fs.writeFileSync(join(home, ".curlrc"), `url = "${url}"\n`);
    await execute(command(home), {
      env: { HTTP_PROXY: url, http_proxy: url, ALL_PROXY: url, HOME: home },
    });
    expect([requests.length, proxy.requests.length]).toEqual([1, 0]);
  });

  it("follows the watcher to another port", async () => {
    const { home, endpoint, point } = hookAndServer({ platform });
    const moved = recordingServer();
    point({ ...endpoint, url: `http://127.0.0.1:${moved.server.port}` });
    await execute(command(home));
    expect(moved.requests).toHaveLength(1);
  });

  it("sends nothing to a port whose watcher has stopped or died, or that a broken file names", async () => {
    const { home, endpoint, point, requests, server } = hookAndServer({ platform });
    const dead = Bun.spawn([process.execPath, "--version"]);
    await dead.exited;
    const faults = [
      { pid: 0 },
      { pid: -1 },
      { pid: dead.pid },
      { pid: undefined },
      { url: `http://x@127.0.0.1:${server.port}` },
    ];
    for (const fault of faults) {
      point({ ...endpoint, ...fault });
      expect(await execute(command(home))).toEqual(SILENT);
    }
    fs.rmSync(join(home, "endpoint.json"));
    expect(await execute(command(home))).toEqual(SILENT);
    expect(requests).toEqual([]);
  });

  it("is silent when nothing listens", async () => {
    const { home, server } = hookAndServer({ platform });
    await server.stop(true);
    expect(await execute(command(home))).toEqual(SILENT);
  });

  it("ends although the agent never closes stdin", async () => {
    const { home } = hookAndServer({ platform });
    const hook = Bun.spawn(command(home), { stdin: "pipe" });
    onTestFinished(() => hook.kill());
    hook.stdin.write("{}");
    await hook.stdin.flush();
    expect(await hook.exited).toBe(0);
  });

  it("gives up on a hung watcher, and loses no event once it answers again", async () => {
    const { home, requests, state } = hookAndServer({ platform });
    const mark = () =>
      fs.existsSync(join(home, "hung")) ? fs.readFileSync(join(home, "hung"), "utf8") : "";
    state.hung = true;
    expect(await execute(command(home))).toEqual(SILENT);
    expect(mark()).toContain(String(process.pid));
    state.hung = false;
    await eventually(async () => {
      await execute(command(home), { input: '"later"' });
      expect(mark().trim()).toBe("");
    });
    expect(requests.at(-1).body).toBe('"later"');
  });
}

describeOnPosix({ curl: "curl" }, "the POSIX hook", () => {
  promisesOfAHook("linux", posix);

  /** A PATH with nothing but a stand-in for curl. */
  function onlyCurl(script) {
    const bin = tempFolder();
    fs.writeFileSync(join(bin, "curl"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return bin;
  }

  it("needs no program but curl, and keeps the token and the payload out of its arguments", async () => {
    const { home, requests } = hookAndServer();
    const PATH = onlyCurl(`echo "$@" >'${home}/argv'; exec '${Bun.which("curl")}' "$@"`);
    await execute(posix(home), { input: '"payload"', env: { PATH } });
    expect(requests).toHaveLength(1);
    expect(fs.readFileSync(join(home, "argv"), "utf8")).not.toMatch(/made-up-token|payload/);
  });

  it("does not wait for curl while the watcher is marked as hung", async () => {
    const { home } = hookAndServer();
    fs.writeFileSync(join(home, "hung"), `pid ${process.pid}\n`);
    // This curl goes on until the test lets it go, so a hook that waited would never end.
    const PATH = onlyCurl(
      `: >'${home}/held'; while [ -e '${home}/held' ]; do /bin/sleep 0.05; done; exit 28`,
    );
    expect(await execute(posix(home), { env: { PATH } })).toEqual(SILENT);
    await eventually(() => fs.rmSync(join(home, "held")));
  });

  it("posts to a remote's socket, and only while it is a socket", async () => {
    const unix = join(tempFolder(), "a b.sock");
    const { home, requests, server } = hookAndServer({ unix });
    await execute(posix(home));
    expect(requests).toMatchObject([{ path: "/hooks/claude/Stop", body: "{}" }]);
    await server.stop(true);
    fs.rmSync(unix, { force: true });
    fs.writeFileSync(unix, "");
    await execute(posix(home), { env: { PATH: onlyCurl(`: >'${home}/ran'`) } });
    expect(fs.existsSync(join(home, "ran"))).toBe(false);
  });

  it("is private, and is written only when it differs", () => {
    const paths = beckonPaths({ BECKON_HOME: tempFolder() });
    const hook = join(paths.home, "hook");
    writeHook(paths);
    const first = fs.statSync(hook);
    writeHook(paths);
    expect([fs.statSync(hook).ino, first.mode & 0o777]).toEqual([first.ino, 0o700]);
    fs.writeFileSync(hook, "an older release");
    writeHook(paths);
    expect(fs.readFileSync(hook, "utf8")).toMatch(/^#!\/bin\/sh/);
  });
});

describeOnPosix(
  { curl: "curl", bash: "bash", busybox: "busybox", zsh: "zsh" },
  "the POSIX hook where sh is another shell",
  () => {
    it.each([[["bash", "--posix"]], [["busybox", "sh"]], [["zsh", "--emulate", "sh"]]])(
      "posts under %j",
      async (shell) => {
        const { home, requests } = hookAndServer();
        expect(
          await execute(posix(home, shell), { env: { TMUX_PANE: "%3", STY: "a\nb" } }),
        ).toEqual(SILENT);
        expect(requests).toMatchObject([
          { body: "{}", headers: { "x-beckon-env-tmux_pane": "%3" } },
        ]);
        expect(requests[0].headers).not.toHaveProperty("x-beckon-env-sty");
      },
    );
  },
);

describe("the Windows hook", () => {
  promisesOfAHook("windows", windows);

  it("sends nothing to another program that has the port and the pid of a dead watcher", async () => {
    const { home, endpoint, point, requests } = hookAndServer({ platform: "windows" });
    point({ ...endpoint, proofKey: "the-dead-watcher-s-key" });
    expect(await execute(windows(home), { input: '"prompt"' })).toEqual(SILENT);
    expect(requests).toEqual([]);
  });

  it("is given its proof by a real watcher", async () => {
    const beckon = await new Beckon().start();
    const paths = beckonPaths(beckon.env);
    writeHook(paths, PLATFORM_SETUPS.windows);
    const input = JSON.stringify({ session: "shop", state: "blocked" });
    await eventually(async () => {
      await execute([process.execPath, join(paths.home, "hook.js"), "custom"], { input });
      expect(await beckon.rows()).toMatchObject([{ state: "blocked" }]);
    });
  });

  it("is started by a batch file that is silent, succeeds, and reads nothing of the agent's folder", () => {
    expect(
      windowsHookCommand("C:\\Users\\Zoë B\\100%\\bun.exe", "C:\\Users\\Zoë B")
        .split("\r\n")
        .slice(3),
    ).toEqual([
      '"%USERPROFILE%\\100%%\\bun.exe" --no-env-file "--config=%~dp0hook.toml" "%~dp0hook.js" %1 %2 >NUL 2>&1',
      "exit /b 0",
      "",
    ]);
  });
});
