import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { focus } from "../../src/terminals/focus.ts";
import { paneNames } from "../../src/terminals/pane-names.ts";
import { readScreens } from "../../src/terminals/screens.ts";
import { lastOutputAt } from "../../src/terminals/terminal-output.ts";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { anAgent, aTmux, table } from "./real.ts";

function aSession(env) {
  const tmux = aTmux(env);
  tmux("new-session", "-d", "-s", "work", "-x", "40", "-y", "10");
  return tmux;
}

describeWith({ tmux: "tmux" }, "reading tmux", () => {
  it("gives each pane's title, its unwrapped lines, and where the cursor stands", async () => {
    const tmux = aSession();
    const places = [
      await tmux.agent(["new-window"], "one ✋"),
      await tmux.agent(["new-window"], "two"),
    ];
    const long = `${"word ".repeat(20)}end`;
    tmux("send-keys", "-t", places[0].env.TMUX_PANE, long);
    tmux("send-keys", "-t", places[1].env.TMUX_PANE, "line", "Enter");
    await eventually(async () =>
      expect(
        await readScreens([...places, { pid: null, tty: null, cwd: null, env: {} }], table),
      ).toEqual([
        { title: "one ✋", text: { lines: [long], cursorBelow: false, cursorOnLast: true } },
        { title: "two", text: { lines: ["line", "line"], cursorBelow: true } },
        { title: null, text: null },
      ]),
    );
  });

  it("tells of each output, also within the 8 s by which a device's time moves", async () => {
    const place = await aSession().agent(["new-window"]);
    for (let round = 0; round < 3; round++) {
      const before = await eventually(() => {
        const at = lastOutputAt(place.tty);
        expect(Date.now() - at).toBeGreaterThan(200);
        return at;
      });
      fs.writeFileSync(place.tty, "x");
      await eventually(() => expect(lastOutputAt(place.tty)).toBeGreaterThan(before));
    }
  });

  it("gives a window's name only if the user set it and one agent is in it", async () => {
    const tmux = aSession();
    const places = [
      await tmux.agent(["new-window"]),
      await tmux.agent(["new-window", "-n", "the cart é"]),
      await tmux.agent(["new-window", "-n", "shared"]),
      await tmux.agent(["split-window", "-t", ":3"]),
    ];
    const names = paneNames(table);
    expect(await names(places)).toEqual([
      { pane: "work:1.0", windowName: null },
      { pane: "work:2.0", windowName: "the cart é" },
      { pane: "work:3.0", windowName: null },
      { pane: "work:3.1", windowName: null },
    ]);
    tmux("rename-window", "-t", ":1", "later");
    const later = await names(places.slice(0, 3));
    expect(later.map(({ windowName }) => windowName)).toEqual(["later", "the cart é", "shared"]);
  });

  it("counts the question of a listed program, under its window's name, until Enter", async () => {
    const beckon = new Beckon().configure({ programs: ["tidy"] });
    const tmux = aSession(beckon.env);
    const program = beckon.write(
      "tidy",
      'printf "Delete the secret? [Y/n] "; read answer; read more\n',
    );
    const pane = tmux("new-window", "-dP", "-n", "spring", "sh", program);
    beckon.env.BECKON_PROCESS_ROOT = tmux("display-message", "-p", "#{pid}");
    await beckon.start();
    const shows = (row) => eventually(async () => expect(await beckon.rows()).toMatchObject([row]));
    await shows({
      agent: "tidy",
      name: "spring",
      state: "blocked",
      inferred: true,
      needsAttention: true,
    });
    tmux("send-keys", "-t", pane, "Enter");
    await shows({ state: "working", needsAttention: false });
    await beckon.stop();
    const stored = [...new Bun.Glob("*").scanSync({ cwd: beckon.env.BECKON_HOME, absolute: true })];
    expect(stored.filter((path) => fs.readFileSync(path).includes("secret"))).toEqual([]);
  });
});

describeWith({ tmux: "tmux" }, "an agent on a second device", () => {
  /** Under a program of no known name, which keeps this many rows for itself. */
  async function wrapped(ownRows) {
    const [tmux, agent] = [aSession(), anAgent("its title")];
    const wrapper = `Bun.spawn([${JSON.stringify(agent.command)}], { terminal: {
      cols: process.stdout.columns, rows: process.stdout.rows - ${ownRows},
      data: (_, bytes) => process.stdout.write(bytes) } })`;
    tmux("new-window", "-d", process.execPath, "-e", wrapper);
    const place = await agent.place();
    fs.writeFileSync(place.tty, "Go on?");
    await tmux.attach("work");
    return place;
  }

  it("is read and reached if that fills the pane", async () => {
    const place = await wrapped(0);
    await eventually(async () =>
      expect(await readScreens([place], table)).toMatchObject([
        { title: "its title", text: { lines: ["Go on?"] } },
      ]),
    );
    expect(await focus(place, table)).toMatchObject({ reached: "pane", remedy: null });
  });

  it("is in doubt if the pane shows something else too", async () => {
    const place = await wrapped(1);
    expect(await readScreens([place], table)).toEqual([{ title: null, text: null }]);
    expect(await focus(place, table)).toMatchObject({ reached: "window" });
  });
});

describeWith({ tmux: "tmux", nvim: "neovim" }, "an agent in Neovim's terminal", () => {
  async function hidden(how, env = "") {
    const [tmux, agent] = [aSession(), anAgent()];
    const socket = join(tempFolder(), "nvim");
    const start = `terminal exec env ${env} ${agent.command}`;
    tmux("new-window", "-d", "nvim", "--clean", "--listen", socket, "-c", start, "-c", how);
    const place = await agent.place();
    const showsIt = () => tmux("capture-pane", "-p", "-t", ":1").includes("from the agent");
    fs.writeFileSync(place.tty, "from the agent");
    await tmux.attach("work");
    return { place, showsIt };
  }

  it.each(["tabnew", "set hidden | enew"])("is brought into view after :%s", async (how) => {
    const { place, showsIt } = await hidden(how);
    expect(showsIt()).toBe(false);
    expect(await focus(place, table)).toMatchObject({ reached: "pane", remedy: null });
    await eventually(() => expect(showsIt()).toBe(true));
  });

  it("is not claimed as reached where Neovim cannot be asked", async () => {
    const { place } = await hidden("tabnew", "-u NVIM -u NVIM_LISTEN_ADDRESS");
    expect(await focus(place, table)).toMatchObject({
      reached: "window",
      remedy: expect.stringContaining("inside nvim"),
    });
    expect(await readScreens([place], table)).toEqual([{ title: null, text: null }]);
  });
});
