// sway with waybar and mako.
import { expect, it } from "vitest";
import { startScene } from "./support/scene.ts";
import { click, clickText, run, saveScreenshot, seeIcon, seeText, soon } from "./support/screen.ts";

const PANEL = { x: 0, y: 0, width: 200, height: 32 };
const MENU = { x: 0, y: 32, width: 500, height: 500, ink: "dark" };
const NOTIFICATION = { x: 940, y: 32, width: 340, height: 200, ink: "light" };
const RIGHT = 3;

const notifications = () => run("makoctl", "list");

it("goes to a window on another workspace by a row, and back by a middle click", async () => {
  const { open, report, seeKeyboardIn } = await startScene();
  await open("harbour", ["foot"]);
  await run("swaymsg", "workspace", "2");
  await open("orchard", ["foot"]);
  await open("other", ["foot"]);
  await report("orchard", "asking");
  await report("harbour", "working");
  await click(await seeIcon(PANEL), RIGHT);
  await seeText("harbour", MENU);
  await saveScreenshot("sway-menu");
  await clickText("harbour", MENU);
  await seeKeyboardIn("harbour");
  await click(await seeIcon(PANEL), 2);
  await seeKeyboardIn("orchard");
});

it("replaces its notification without harm to mako, takes a click, and withdraws it", async () => {
  const { open, report, seeKeyboardIn } = await startScene({ notifications: true });
  const mako = await run("pgrep", "-x", "mako");
  await open("orchard", ["foot"]);
  await open("other", ["foot"]);
  for (const name of ["orchard", "harbour", "meadow"]) {
    await report(name, "asking");
    await seeText(name, NOTIFICATION);
  }
  await saveScreenshot("sway-notification");
  expect((await notifications()).match(/App name: Beckon/g)).toHaveLength(1);
  // Wherever it lands, a click goes to the longest wait.
  await clickText("meadow", NOTIFICATION);
  await seeKeyboardIn("orchard");

  await report("garden", "asking");
  await seeText("garden", NOTIFICATION);
  for (const name of ["orchard", "harbour", "meadow", "garden"]) await report(name, "working");
  await soon(async () => expect(await notifications()).toBe(""));
  expect(await run("pgrep", "-x", "mako")).toBe(mako);
});

it("tells apart windows of one foot server, and leaves their titles and input alone", async () => {
  const { beckon, launch, open, report, seeKeyboardIn, keysReadBy } = await startScene();
  const socket = `${process.env.XDG_RUNTIME_DIR}/foot.sock`;
  launch("foot", `--server=${socket}`);
  await soon(() => run("test", "-S", socket));
  const names = ["orchard", "harbour", "meadow"];
  for (const name of names) await open(name, ["footclient", "--server-socket", socket], "same");
  for (const name of names) {
    await report(name, "asking");
    expect(await beckon.run("focus", name)).toMatchObject({ code: 0, stderr: "" });
    await seeKeyboardIn(name);
    expect(keysReadBy(name)).toMatch(/^,+$/);
  }
  const tree = await run("swaymsg", "-r", "-t", "get_tree");
  expect(tree.match(/"name": "same"/g)).toHaveLength(3);
});

it("does not count the session that is being typed in", async () => {
  const scene = await startScene({ presence: true });
  await scene.open("orchard", ["foot"]);
  await scene.open("other", ["foot"]);
  await scene.report("orchard", "asking");
  await scene.seeCountStay(1);
  await run("swaymsg", "focus", "left");
  await scene.seeKeyboardIn("orchard");
  await scene.seeCount(0);
});
