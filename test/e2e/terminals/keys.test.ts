import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createClient, defineInterface, Variant } from "dbus-native";
import { expect, it, onTestFinished } from "vitest";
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

    it("asks the portal of another Wayland desktop for the key, and closes its session", async () => {
      const busAddress = x.desktop.env.DBUS_SESSION_BUS_ADDRESS;
      const bus = createClient({ busAddress, fdTransport: false });
      onTestFinished(() => bus.close());
      const [portal, path] = ["org.freedesktop.portal", "/org/freedesktop/portal/desktop"];
      const session = `${path}/session/1`;
      const calls = [];
      const request = (args, results) => ({
        in: { ...args, options: "a{sv}" },
        out: { handle: "o" },
        handler({ options, shortcuts }, { sender }) {
          calls.push(shortcuts?.[0][1].preferred_trigger ?? "session");
          const caller = sender.slice(1).replace(".", "_");
          const handle = `${path}/request/${caller}/${options.handle_token}`;
          bus.sendSignal(handle, `${portal}.Request`, "Response", "ua{sv}", [0, results]);
          return handle;
        },
      });
      const given = [["next", { trigger_description: new Variant("s", "Super+J") }]];
      const serve = (at, name, methods) => bus.export(at, defineInterface({ name, methods }));
      await serve(path, "org.freedesktop.host.portal.Registry", {
        Register: { in: { id: "s", options: "a{sv}" }, handler: ({ id }) => void calls.push(id) },
      });
      await serve(path, `${portal}.GlobalShortcuts`, {
        CreateSession: request({}, { session_handle: new Variant("s", session) }),
        BindShortcuts: request(
          { session: "o", shortcuts: "a(sa{sv})", window: "s" },
          { shortcuts: new Variant("a(sa{sv})", given) },
        ),
      });
      await serve(session, `${portal}.Session`, { Close: () => void calls.push("close") });
      await bus.ownName(`${portal}.Desktop`);

      const beckon = new Beckon({ DBUS_SESSION_BUS_ADDRESS: busAddress, WAYLAND_DISPLAY: "none" });
      const tmux = aTmux(beckon.env);
      tmux("new-session", "-d", "-s", "front");
      const { pid, env } = await tmux.agent(["new-window", "-d", "-t", "front:"]);
      beckon.env.BECKON_PROCESS_ROOT = tmux("display-message", "-p", "#{pid}");
      await beckon.configure({ shortcut: "Ctrl+Alt+B", notifications: false }).start();
      await seeShortcut(beckon, "Super+J goes to");
      await tmux.attach("front");
      await beckon.post("/hooks/custom", { session: "1", state: "blocked", pid });
      await eventually(async () => expect((await beckon.snapshot()).attention).toBe(1));
      const press = [session, "next", 0, {}];
      bus.sendSignal(path, `${portal}.GlobalShortcuts`, "Activated", "osta{sv}", press);
      await eventually(() => expect(tmux("list-clients", "-F", "#{pane_id}")).toBe(env.TMUX_PANE));
      beckon.configure({ shortcut: null });
      await eventually(() => expect(calls).toEqual(["beckon", "session", "CTRL+ALT+b", "close"]));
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
