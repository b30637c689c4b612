import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { TERMINALS } from "../../../src/terminals/apps/index.ts";
import { focus } from "../../../src/terminals/focus.ts";
import { IDLE_MS, lookedAt } from "../../../src/terminals/presence.ts";
import { readTitle } from "../../../src/terminals/title.ts";
import { eventually, tempFolder } from "../../support/beckon.ts";
import { describeWith } from "../../support/needs.ts";
import { anAgent, table } from "../../terminals/real.ts";
import { reachesPane } from "./scene.ts";

const NOBODY = 65534;

afterEach(() => vi.unstubAllEnvs());

/** A sway without a screen, which ends with the test, as do the programs started in it. */
async function sway() {
  const folder = tempFolder();
  // sway does not run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) fs.chownSync(folder, NOBODY, NOBODY);
  vi.stubEnv("XDG_RUNTIME_DIR", folder);
  vi.stubEnv("SWAYSOCK", join(folder, "sway"));
  vi.stubEnv("WAYLAND_DISPLAY", "wayland-1");
  vi.stubEnv("DBUS_SYSTEM_BUS_ADDRESS", `unix:path=${folder}/none`);
  const env = {
    ...process.env,
    HOME: folder,
    LANG: "C.UTF-8",
    WLR_BACKENDS: "headless",
    WLR_RENDERER: "pixman",
  };
  function launch([program, ...args], cwd = folder) {
    const child = spawn(program, args, { env, cwd, stdio: "ignore", ...user });
    const ended = new Promise((resolve) => child.on("exit", resolve));
    onTestFinished(() => child.kill("SIGKILL") && ended);
  }
  const appears = (name) => eventually(() => fs.statSync(join(folder, name)), 60_000);
  const swaymsg = (...words) =>
    JSON.parse(`${Bun.spawnSync(["swaymsg", "-r", ...words], { env }).stdout}`);
  const inside = (node) => [node, ...[...node.nodes, ...node.floating_nodes].flatMap(inside)];
  const front = () => inside(swaymsg("-t", "get_tree")).find((node) => node.focused).name;
  async function open(terminal, title, cwd) {
    const agent = anAgent(title, folder);
    launch([terminal, agent.command], cwd);
    await eventually(() => expect(front()).toBe(title));
    return agent.place();
  }
  fs.writeFileSync(join(folder, "config"), "xwayland disable\nswaybg_command -\n");
  launch(["sway", "-c", "config"]);
  await Promise.all([appears("sway"), appears("wayland-1")]);
  return { folder, launch, appears, swaymsg, front, open };
}

/** sway does not tell idle time, so the device's time of last input stands for it. */
async function looksAt(places, index, sinceKeyMs = 0) {
  await eventually(async () => {
    for (const { tty } of places) fs.utimesSync(tty, new Date(Date.now() - sinceKeyMs), new Date());
    expect(await lookedAt(places, table)).toEqual(places.map((_, at) => at === index));
  });
}

describeWith({ sway: "sway", foot: "foot" }, "foot under sway", () => {
  it("raises a floating window on another workspace, and knows which is looked at", async () => {
    const { swaymsg, front, open } = await sway();
    const title = `"] exec $(id); <b>✋`;
    const places = [await open("foot", title)];
    swaymsg("floating enable; workspace 2");
    places.push(await open("foot", "other"));
    await looksAt(places, 1);
    expect(await reachesPane(places[0])).toBe(`foot on ${places[0].tty}`);
    expect([front(), await readTitle(places[0], table)]).toEqual([title, title]);
    await looksAt(places, 0);
    await looksAt(places, -1, IDLE_MS);
  });

  it("takes a running locker for nobody looking", async () => {
    const { folder, launch, open } = await sway();
    const place = await open("foot", "shop");
    await looksAt([place], 0);
    fs.symlinkSync(Bun.which("sleep"), join(folder, "swaylock"));
    launch([join(folder, "swaylock"), "100"]);
    await looksAt([place], -1);
  });

  it("picks among one server's windows by the folder in the title, and never by chance", async () => {
    const { folder, launch, appears, front, open } = await sway();
    launch(["foot", "--server"]);
    await appears("foot-wayland-1.sock");
    const at = (name) => fs.mkdirSync(join(folder, name), { recursive: true });
    const places = [
      await open("footclient", "~/-a (b)+", at("-a (b)+")),
      await open("footclient", "plain", at("blog")),
    ];
    await open("footclient", "~/blog-two");
    // Here foot stands for the terminals that cannot be told apart by a passing title.
    const foot = TERMINALS.find(({ name }) => name === "foot");
    foot.savesTitles = false;
    onTestFinished(() => {
      foot.savesTitles = true;
    });
    expect(await focus(places[1], table)).toMatchObject({
      reached: "nothing",
      remedy: expect.stringContaining("3 windows of foot"),
    });
    expect(front()).toBe("~/blog-two");
    expect([(await focus(places[0], table)).reached, front()]).toEqual(["window", "~/-a (b)+"]);
    await looksAt(places, -1);
  });
});
