import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openInBrowser } from "../../src/board/open.ts";
import { linux } from "../../src/platform/linux.ts";
import { macos } from "../../src/platform/macos.ts";
import { windows } from "../../src/platform/windows.ts";
import { eventually, tempFolder } from "../support/beckon.ts";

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

  it("reports a browser that is missing", async () => {
    expect(await openInBrowser(url, { BROWSER: join(tempFolder(), "none") })).toBe(false);
  });

  it("reports a browser that fails", async () => {
    expect(await openInBrowser(url, browser("exit 3"))).toBe(false);
  });
});
