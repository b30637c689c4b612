import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openBoard, openInBrowser } from "../../src/board/open.ts";
import { linux } from "../../src/platform/linux.ts";
import { macos } from "../../src/platform/macos.ts";
import { windows } from "../../src/platform/windows.ts";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";

const url = "http://127.0.0.1:4000/board#code=abc&rename=row-1";

it("names each system's opener, and none where there is no display", () => {
  const rundll = ["rundll32.exe", "url.dll,FileProtocolHandler", url];
  expect(windows.openers(url, {})).toEqual([rundll]);
  expect(macos.openers(url, {})).toEqual([["open", url]]);
  expect(linux.openers(url, { WSL_DISTRO_NAME: "Debian" })).toEqual([["wslview", url], rundll]);
  expect(linux.openers(url, { WAYLAND_DISPLAY: "wayland-0" })[0]).toEqual(["xdg-open", url]);
  expect(linux.openers(url, {})).toEqual([]);
});

describe.runIf(process.platform === "linux")("with BROWSER set", () => {
  function browser(script) {
    const HOME = tempFolder();
    fs.writeFileSync(join(HOME, "browser"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return { HOME, BROWSER: join(HOME, "browser") };
  }

  it("leaves a browser that stays in the foreground running", async () => {
    const env = browser('echo "$$ $1" > opened; exec sleep 30');
    expect(await openInBrowser(url, env)).toBe(true);
    const [pid, given] = await eventually(() =>
      fs.readFileSync(join(env.HOME, "opened"), "utf8").trim().split(" "),
    );
    onTestFinished(() => process.kill(Number(pid)));
    expect([given, process.kill(Number(pid), 0)]).toEqual([url, true]);
  });

  it("puts the code into a private file where a connection's user cannot be told", async () => {
    const env = { ...browser('printf %s "$1" > opened'), WSL_DISTRO_NAME: "Debian" };
    expect(await openBoard(() => url, env)).toBe(true);
    const opened = () => fs.readFileSync(join(env.HOME, "opened"), "utf8");
    const file = join(env.HOME, ".local/state/beckon/board.html");
    await eventually(() => expect(opened()).toBe(`file://wsl.localhost/Debian${file}`));
    expect(fs.readFileSync(file, "utf8")).toContain("#code=abc&amp;rename=row-1");
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  });

  it.runIf(process.getuid() === 0)("refuses an opener's code to another user", async () => {
    const beckon = await new Beckon(browser('printf %s "$1" > opened')).start();
    await beckon.run("open");
    const opened = () => fs.readFileSync(join(beckon.home, "opened"), "utf8");
    const body = await eventually(() => JSON.stringify({ code: /code=(.+)/.exec(opened())[1] }));
    const address = `${beckon.endpoint.url}/board/key`;
    const curl = ["-q", "-s", "--noproxy", "*", "-w", " %{http_code}", "-d", body, address];
    const redeem = (uid) => execFileSync("curl", curl, { uid, cwd: "/", encoding: "utf8" });
    expect([redeem(65534).slice(-3), redeem(0).slice(-3)]).toEqual(["401", "200"]);
  });

  it("reports a browser that is missing", async () => {
    expect(await openInBrowser(url, { BROWSER: join(tempFolder(), "none") })).toBe(false);
  });

  it("reports a browser that fails", async () => {
    expect(await openInBrowser(url, browser("exit 3"))).toBe(false);
  });
});
