import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { tmuxMarks } from "../../src/terminals/tmux-marks.ts";
import { eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { aTmux, table } from "./real.ts";

afterEach(() => vi.unstubAllEnvs());

/**
 * Window 0 has a shell in front of a waiting agent and a working one; window 1 has a working agent.
 */
async function scene(...settings) {
  vi.stubEnv("BECKON_HOME", tempFolder());
  const tmux = aTmux();
  tmux("new-session", "-d", "-s", "work", "-x", "120", "-y", "30");
  for (const setting of [["automatic-rename", "off"], ...settings])
    tmux("set-option", "-g", ...setting);
  const places = [
    await tmux.agent(["split-window"]),
    await tmux.agent(["split-window"]),
    await tmux.agent(["new-window"]),
  ];
  const marks = (...signs) => places.map((place, index) => ({ place, mark: signs[index] ?? null }));
  const options = () => ["-g", "-gw", "-w"].map((scope) => tmux("show-options", scope)).join("\n");
  const signs = () =>
    places.map(({ env }) =>
      tmux("display-message", "-pt", env.TMUX_PANE, "#{@beckon_pane}/#{@beckon_window}"),
    );
  const shown = (count) =>
    eventually(() =>
      expect(tmux("display-message", "-p", "#{E:status-right}")).toContain(`${count} waiting`),
    );
  const start = () => tmuxMarks(table, (message) => expect.fail(message));
  return { tmux, marks, options, signs, shown, start, before: options() };
}

describeWith({ tmux: "tmux" }, "marks in tmux", () => {
  it("draws the signs, the count and a tinted border", async () => {
    const { tmux, marks, signs, start } = await scene();
    const client = await tmux.attach("work");
    start().show(marks("waiting", "working", "working"), 1);
    await eventually(() => expect(signs()).toEqual(["?/?", "~/?", "~/~"]));
    for (const drawn of ["?0:", "~1:", " 1 waiting ", "\x1b[33m"])
      await eventually(() => expect(client.drawn()).toMatch(drawn));
  });

  it("shows finished work that is unread, below a wait and above work", async () => {
    const { tmux, marks, options, signs, start, before } = await scene();
    const beckon = start();
    beckon.show(marks("working", "unread", "unread"), 0, 2);
    await eventually(() => expect(signs()).toEqual(["~/+", "+/+", "+/+"]));
    await eventually(() =>
      expect(tmux("display-message", "-p", "#{E:status-right}")).toMatch(/^2 finished/),
    );
    beckon.show(marks("waiting", "unread"), 1, 1);
    await eventually(() => expect(signs()).toEqual(["?/?", "+/?", "/"]));
    await beckon.clear();
    expect(options()).toBe(before);
  });

  it("takes a sign away when its state ends, and sets nothing else again", async () => {
    const { tmux, marks, signs, shown, start } = await scene();
    const beckon = start();
    beckon.show(marks("waiting", "working", "working"), 1);
    await shown(1);
    tmux("set-hook", "-g", "after-set-option", "set-option -ga @sets x");
    const sets = () => tmux("show-options", "-gqv", "@sets").length;
    beckon.show(marks("waiting", "working", "working"), 1);
    beckon.show(marks(null, "working", "working"), 2);
    await eventually(() => expect(signs()).toEqual(["/~", "~/~", "~/~"]));
    await shown(2);
    expect(sets()).toBe(3);
  });

  it("leaves every option as it was, whatever the user's formats hold", async () => {
    const ran = join(tempFolder(), "ran");
    const odd = `-x "é" '$(touch ${ran})' $& \\ #{?a,b,c}\n  %H\\;`;
    const { marks, options, signs, shown, start, before } = await scene(
      ["status-right", odd],
      ["window-status-format", ""],
    );
    const beckon = start();
    beckon.show(marks("waiting"), 1);
    await shown(1);
    await beckon.clear();
    expect([options(), signs(), fs.existsSync(ran)]).toEqual([before, ["/", "/", "/"], false]);
  });

  it("undoes the marks of a Beckon that was killed, also with no session left to show", async () => {
    const { marks, options, signs, shown, start, before } = await scene();
    start().show(marks("waiting", "working"), 1);
    await shown(1);
    await start().clear();
    expect([options(), signs()]).toEqual([before, ["/", "/", "/"]]);
    expect(fs.readdirSync(process.env.BECKON_HOME)).toEqual([]);
  });

  it("adds nothing twice after a restart", async () => {
    const { marks, options, shown, start, before } = await scene();
    start().show(marks("waiting"), 1);
    await shown(1);
    const second = start();
    second.show(marks("waiting", "waiting"), 2);
    await shown(2);
    await second.clear();
    expect(options()).toBe(before);
  });

  it("keeps a format that the user sets meanwhile, and marks it at the next change", async () => {
    const { tmux, marks, shown, start } = await scene();
    const beckon = start();
    beckon.show(marks("waiting"), 1);
    await shown(1);
    tmux(
      "set-option",
      "-g",
      "status-right",
      "mine",
      ";",
      "set-option",
      "-g",
      "status-right-length",
      "99",
    );
    beckon.show(marks("waiting", "waiting"), 2);
    await shown(2);
    await beckon.clear();
    expect(tmux("display-message", "-p", "#{status-right} #{status-right-length}")).toBe("mine 99");
  });

  it("does not add to a format in which the user has placed a mark", async () => {
    const own = "#{@beckon_waiting} waiting, my way";
    const { tmux, marks, shown, start } = await scene(["status-right", own]);
    start().show(marks("waiting"), 1);
    await shown(1);
    expect(tmux("show-options", "-gv", "status-right")).toBe(own);
  });
});
