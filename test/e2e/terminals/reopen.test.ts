// Sessions that no window shows, and the way back from a jump, with a real Beckon on a desktop.
import { expect, it } from "vitest";
import { elsewhere } from "../../../src/terminals/presence.ts";
import { Beckon, eventually } from "../../support/beckon.ts";
import { DESKTOP_PROGRAMS } from "../../support/desktop.ts";
import { describeWith } from "../../support/needs.ts";
import { aTmux, table } from "../../terminals/real.ts";
import { useX11 } from "./scene.ts";

describeWith({ ...DESKTOP_PROGRAMS, xterm: "xterm", tmux: "tmux" }, "a jump under X11", () => {
  const x = useX11();

  async function scene(state) {
    const beckon = new Beckon({ TERMINAL: "xterm" });
    const tmux = aTmux(beckon.env);
    tmux("new-session", "-d", "-s", "work");
    const place = await tmux.agent(["new-window"]);
    beckon.env.BECKON_PROCESS_ROOT = tmux("display-message", "-p", "#{pid}");
    await beckon.start();
    const report = (state) =>
      beckon.post("/hooks/custom", { session: "s", name: "shop", state, pid: place.pid });
    await report(state);
    const post = async (path) => (await beckon.post(path)).json();
    return { beckon, tmux, place, report, post };
  }

  it("opens one terminal on a detached tmux, also for a double click, and goes back", async () => {
    const { tmux, place, post } = await scene("blocked");
    await x.xterm();
    const origin = await x.active();
    const clicks = await Promise.all([1, 2].map(() => post("/v1/sessions/shop/focus")));
    expect(clicks).toMatchObject([1, 2].map(() => ({ reached: "pane", remedy: null })));
    expect(tmux("list-clients", "-F", "#{pane_id}")).toBe(place.env.TMUX_PANE);
    expect(await x.active()).not.toBe(origin);
    expect(await post("/v1/back")).toMatchObject({ reached: "window" });
    expect(await x.active()).toBe(origin);
    tmux("detach-client", "-s", "work");
    await eventually(async () => expect(await x.windows()).toEqual([origin]));
  });

  it("takes a look at an old finish for seen, when another program selects its pane", async () => {
    const { beckon, tmux, report } = await scene("working");
    await x.open(["xterm", "-e", ...tmux.attachCommand("work")], { TERM: "xterm" });
    await report("done");
    await x.markChanged();
    await Bun.sleep(12_000);
    expect((await beckon.snapshot()).unread).toBe(1);
    tmux("select-window", "-t", ":1");
    await eventually(async () => expect((await beckon.snapshot()).unread).toBe(0));
  });

  it("knows that the user is elsewhere when another pane or window is in front", async () => {
    const { tmux, place } = await scene("working");
    const isElsewhere = (expected) =>
      eventually(async () => {
        await x.markChanged();
        expect(await elsewhere([place], table)).toEqual([expected]);
      });
    await x.open(["xterm", "-e", ...tmux.attachCommand("work")], { TERM: "xterm" });
    await isElsewhere(true);
    tmux("select-window", "-t", ":1");
    await isElsewhere(false);
    await x.xterm();
    await isElsewhere(true);
  });
});
