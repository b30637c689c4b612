// Makes docs/images/tray.png from a real Beckon in a throwaway Xfce: `bun scripts/screenshot.ts`.
// It takes over two minutes, because the waiting times are real. It needs .ci/packages/desktop.apt, and looks best with fonts-inter.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { readEndpoint } from "../src/http/endpoint.ts";
import { startDesktop, until } from "../test/support/desktop.ts";
import { notificationsOnScreen, openMenu } from "../test/support/desktop-eyes.ts";

const TARGET = join(import.meta.dirname, "../docs/images/tray.png");
const SCREEN = "1560x750";
const DUNST = `
scale = 2
font = Inter 20
width = 400
offset = 16x48
padding = 14
horizontal_padding = 14
line_height = 4
frame_width = 0
max_icon_size = 44
show_indicators = no
[urgency_normal]
background = "#ffffff"
foreground = "#2e3436"
`;

const desktop = await startDesktop({ screen: SCREEN, dunstrc: DUNST });
const home = join(desktop.home, "beckon");

try {
  await dress();
  const beckon = [process.execPath, join(import.meta.dirname, "../bin/beckon.js")];
  Object.assign(desktop.env, { BECKON_HOME: home, BECKON_PROCESS_ROOT: String(process.pid) });
  await desktop.run(...beckon, "install", "claude", "--yes", "--no-login");
  desktop.launch([...beckon, "start"]);
  await until(async () => (await readEndpoint(join(home, "endpoint.json"))) !== null, "Beckon");

  await report("api", "fix/login", "codex", "done", { reason: "question" });
  await report("mobile", "main", "claude", "working", { caption: "editing Cart.swift" });
  await report("web", "redesign", "codex", "working");
  await Bun.sleep(61_000);
  await report("docs", "main", "gemini", "done");
  await report("infra", "staging", "copilot", "errored", { reason: "rate_limit" });
  await report("search", "ranking", "opencode", "working", { caption: "running pytest" });
  await Bun.sleep(61_000);
  await desktop.run("dunstctl", "close-all");
  await report("shop", "main", "claude", "blocked", {
    reason: "permission",
    caption: "running cargo test",
  });

  await until(async () => (await notificationsOnScreen(desktop)) === 1, "the notification");
  await openMenu(desktop, 32);
  await desktop.run("xdotool", "sleep", "1", "key", "Down", "Down", "sleep", "1");
  fs.mkdirSync(dirname(TARGET), { recursive: true });
  await desktop.run("convert", "x:root", "-strip", "-depth", "8", TARGET);
} finally {
  await desktop.stop();
}

/** A panel at twice the usual resolution, and a wallpaper. */
async function dress(): Promise<void> {
  const settings = join(desktop.home, ".config/gtk-3.0/settings.ini");
  await Bun.write(settings, "[Settings]\ngtk-font-name=Inter 10\n");
  Object.assign(desktop.env, { GDK_SCALE: "2" });
  await Promise.all([desktop.panel.start(), desktop.notifications.start()]);
  // `display` exits 1 when it has painted the root window.
  await desktop
    .run("display", "-window", "root", "-size", SCREEN, "gradient:#2b3a55-#5c6f91")
    .catch(() => {});
}

async function report(
  name: string,
  branch: string,
  agent: string,
  state: string,
  more: object = {},
): Promise<void> {
  const cwd = join(desktop.home, name);
  await desktop.run("git", "init", "--quiet", `--initial-branch=${branch}`, cwd);
  const { url, token } = (await readEndpoint(join(home, "endpoint.json"))) ?? {};
  for (const fields of [{ state: "working" }, { state, ...more }]) {
    const body = JSON.stringify({ session: name, agent, cwd, ...fields });
    await desktop.run(
      "curl",
      "-fsS",
      "--noproxy",
      "*",
      "-H",
      `Authorization: Bearer ${token}`,
      "-d",
      body,
      `${url}/hooks/custom`,
    );
  }
}
