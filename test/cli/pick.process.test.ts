// The picker and back, with a real Beckon and real tmux.
import { expect, it } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { aTmux } from "../terminals/real.ts";

/** Session "front" has a shell. Session "work" has the agents shop, blog and café. */
async function scene() {
  const beckon = new Beckon();
  const tmux = aTmux(beckon.env);
  tmux("new-session", "-d", "-s", "front", "-x", "120", "-y", "30");
  tmux("new-session", "-d", "-s", "work");
  beckon.env.BECKON_PROCESS_ROOT = tmux("display-message", "-p", "#{pid}");
  await beckon.start();
  const panes = {};
  const pids = {};
  const report = (name, state) =>
    beckon.post("/hooks/custom", { session: name, name, state, pid: pids[name] });
  for (const [name, state] of [
    ["shop", "blocked"],
    ["blog", "working"],
    ["café", "working"],
  ]) {
    const { pid, env } = await tmux.agent(["new-window", "-t", "work:"]);
    [pids[name], panes[name]] = [pid, env.TMUX_PANE];
    tmux("send-keys", "-t", panes[name], `the pane of ${name}`, "Enter");
    await report(name, state);
  }
  const client = await tmux.attach("front");
  const home = client.pane();
  const command = beckon.command.join(" ");
  const screen = () => tmux("capture-pane", "-p", "-t", home);
  const shows = (pattern) => eventually(() => expect(screen()).toMatch(pattern), 25_000);
  const type = (...keys) => tmux("send-keys", "-t", home, ...keys);
  return { beckon, tmux, client, home, panes, report, command, screen, shows, type };
}

describeWith({ tmux: "tmux" }, "beckon pick", () => {
  it("filters as one types, previews the pane, and goes there", async () => {
    const { client, panes, command, screen, shows, type } = await scene();
    type(`${command} pick`, "Enter");
    await shows(/> ● \d+ shop.*blog.*café.*─\nthe pane of shop/s);
    type("CAFE");
    await shows(/Go to: CAFE.*> {3}\d+ café.*the pane of café/s);
    expect(screen()).not.toContain("blog");
    type("Enter");
    await eventually(() => expect(client.pane()).toBe(panes.café));
  });

  it("follows the watcher, and keeps the selection on its session", async () => {
    const { client, panes, report, command, shows, type } = await scene();
    type(`${command} pick`, "Enter");
    await shows(/> ● \d+ shop/);
    type("Down");
    await shows(/> {3}\d+ blog/);
    await report("café", "blocked");
    await shows(/2 agents need.*shop.*● \d+ café.*> {3}\d+ blog/s);
    type("Enter");
    await eventually(() => expect(client.pane()).toBe(panes.blog));
  });

  it("goes nowhere on Esc or with no match, and leaves the screen as it was", async () => {
    const { client, home, command, screen, shows, type } = await scene();
    type(`${command} pick; echo left $?`, "Enter");
    await shows(/Go to:/);
    type("Escape");
    await shows(/left 0/);
    type(`${command} pick; echo again $?`, "Enter");
    await shows(/Go to:/);
    type("nothing");
    await shows(/No session matches/);
    type("Enter");
    await shows(/again 0/);
    expect([client.pane(), screen().includes("Go to:")]).toEqual([home, false]);
  });

  it("ends with the cause when the watcher stops", async () => {
    const { beckon, command, shows, type } = await scene();
    type(`${command} pick; echo left $?`, "Enter");
    await shows(/Go to:/);
    await beckon.stop();
    await shows(/Beckon is not running.*left 1/s);
  });

  it("works in a popup", async () => {
    const { tmux, client, panes, command } = await scene();
    tmux("bind-key", "p", "display-popup", "-E", "-w", "90%", "-h", "80%", `${command} pick`);
    client.press("\x02p");
    await eventually(() => expect(client.drawn()).toContain("Go to:"), 25_000);
    client.press("blog\r");
    await eventually(() => expect(client.pane()).toBe(panes.blog));
  });

  it("lists for another menu, and takes its choice as an argument or on stdin", async () => {
    const { beckon, client, home, panes } = await scene();
    const lines = (await beckon.run("pick")).stdout.trimEnd().split("\n");
    expect(lines.map((line) => line.match(/\d+ (\S+)/)[1])).toEqual(["shop", "blog", "café"]);
    expect((await beckon.run("pick", "--preview", lines[1])).stdout).toContain("the pane of blog");
    const piped = (text) => beckon.spawn(["pick", "-"], { stdin: Buffer.from(text) }).exited;
    expect([await piped(""), client.pane()]).toEqual([0, home]);
    expect([await piped(`${lines[2]}\n`), client.pane()]).toEqual([0, panes.café]);
    expect(await beckon.run("pick", lines[0])).toMatchObject({ code: 0, stdout: "" });
    expect(client.pane()).toBe(panes.shop);
  });
});

describeWith({ tmux: "tmux" }, "beckon back", () => {
  it("undoes the jumps one by one, and passes over one that went nowhere new", async () => {
    const { beckon, client, home, panes } = await scene();
    for (const name of ["shop", "blog", "blog"]) await beckon.post(`/v1/sessions/${name}/focus`);
    expect((await beckon.run("back")).stdout).toBe("Back in tmux session work, window 1, pane 0\n");
    expect(client.pane()).toBe(panes.shop);
    await beckon.post("/v1/back");
    expect(client.pane()).toBe(home);
    expect(await beckon.run("back")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("no jump"),
    });
  });

  it("fails with the cause when that pane has closed", async () => {
    const { beckon, tmux, home } = await scene();
    await beckon.post("/v1/sessions/shop/focus");
    tmux("kill-pane", "-t", home);
    expect(await beckon.run("back")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("has closed"),
    });
  });
});
