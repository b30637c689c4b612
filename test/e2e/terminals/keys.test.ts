import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, it } from "vitest";
import { Beckon, ENTRY, eventually, tempFolder } from "../../support/beckon.ts";
import { DESKTOP_PROGRAMS } from "../../support/desktop.ts";
import { describeWith } from "../../support/needs.ts";
import { seeShortcut } from "../../support/shortcut.ts";
import { aTmux } from "../../terminals/real.ts";
import { useX11 } from "./scene.ts";

const MANUAL = fs.readFileSync(resolve(import.meta.dirname, "../../../docs/terminals.md"), "utf8");

describeWith(
  { ...DESKTOP_PROGRAMS, xterm: "xterm", tmux: "tmux" },
  "a running Beckon and the manual's tmux.conf",
  () => {
    const x = useX11();

    /** Two blocked agents in session "work", and an xterm that shows session "front". */
    async function scene(settings, snippet) {
      const bin = tempFolder();
      fs.symlinkSync(ENTRY, join(bin, "beckon"));
      const beckon = new Beckon({
        PATH: [bin, dirname(process.execPath), process.env.PATH].join(":"),
      });
      const tmux = aTmux(beckon.env);
      tmux("new-session", "-d", "-s", "front");
      const places = [
        await tmux.agent(["new-session", "-s", "work"]),
        await tmux.agent(["new-window", "-t", "work:"]),
      ];
      beckon.env.BECKON_PROCESS_ROOT = tmux("display-message", "-p", "#{pid}");
      await beckon.configure(settings).start();
      tmux(
        "source-file",
        beckon.write(
          "tmux.conf",
          MANUAL.split(/```(?:tmux)?/).find((block) => block.includes(snippet)),
        ),
      );
      await x.open(["xterm", "-e", ...tmux.attachCommand("front")], { TERM: "xterm" });
      const counts = (count) =>
        eventually(async () => expect((await beckon.snapshot()).attention).toBe(count));
      for (const [index, { pid }] of places.entries()) {
        await beckon.post("/hooks/custom", { session: `agent-${index}`, state: "blocked", pid });
        await counts(index + 1);
      }
      return { beckon, tmux, places };
    }

    it("walks the waiting agents with a key, and does not count the one in front", async () => {
      const { beckon, tmux, places } = await scene({}, "bind-key a");
      for (const [index, key] of ["a", "shift+a"].entries()) {
        await x.desktop.run("xdotool", "key", "ctrl+b", key);
        await eventually(() =>
          expect(tmux("list-clients", "-F", "#{pane_id}")).toBe(places[index].env.TMUX_PANE),
        );
        await eventually(async () =>
          expect(
            (await beckon.rows()).find(({ pid }) => pid === places[index].pid).needsAttention,
          ).toBe(false),
        );
      }
    });

    it("goes to the next agent by a global key, which is taken until uninstall", async () => {
      const settings = { shortcut: "Ctrl+Alt+B", notifications: false };
      const first = await new Beckon(x.desktop.env).configure(settings).start();
      await seeShortcut(first, "Ctrl+Alt+B goes to");
      const places = [await x.xterm(), await x.xterm()];
      await first.post("/hooks/custom", { session: "1", state: "blocked", pid: places[0].pid });
      await eventually(async () => expect((await first.snapshot()).attention).toBe(1));
      await x.desktop.run("xdotool", "key", "Num_Lock", "ctrl+alt+b", "Num_Lock");
      await eventually(async () => expect(await x.active()).toBe(places[0].env.WINDOWID));

      const second = await new Beckon(x.desktop.env).configure(settings).start();
      await seeShortcut(second, "is taken");
      expect((await second.run("doctor")).stdout).toMatch(
        /✗ shortcut: Ctrl\+Alt\+B is taken.*\n.*another key/,
      );
      await second.stop();
      expect((await first.run("uninstall", "--yes")).stdout).toContain("Ctrl+Alt+B will be given");
      await seeShortcut(first, "no key");
      await seeShortcut(await second.start(), "Ctrl+Alt+B goes to");
    });

    it("shows the count in the status line", async () => {
      const { tmux } = await scene({}, "--format tmux --follow");
      const client = await tmux.attach("front");
      await eventually(() => expect(client.drawn()).toContain(" 2 waiting "));
    });

    it("marks the windows, and takes a killed Beckon's marks away at the next start", async () => {
      const { beckon, tmux } = await scene({ tmuxMarks: true }, "#I:#W");
      const labels = () => tmux("list-windows", "-t", "work", "-F", "#{E:window-status-format}");
      await eventually(() => expect(labels()).toMatch(/^0:.* #\[fg=red\]\?\n1:.* #\[fg=red\]\?$/));
      await beckon.stop("SIGKILL");
      await beckon.configure({}).start();
      await eventually(() =>
        expect(labels() + tmux("show-options", "-g")).not.toMatch(/@beckon|fg=red\]\?/),
      );
    });
  },
);
