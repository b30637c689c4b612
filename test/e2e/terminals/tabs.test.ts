// Tabs that all have one title, in terminals that are reached by a title marker and AT-SPI.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { linuxProcesses } from "../../../src/platform/linux/processes.ts";
import { focus } from "../../../src/terminals/focus.ts";
import { WayBack } from "../../../src/terminals/way-back.ts";
import { eventually, tempFolder } from "../../support/beckon.ts";
import { DESKTOP_PROGRAMS } from "../../support/desktop.ts";
import { describeWith } from "../../support/needs.ts";
import { anAgent, table } from "../../terminals/real.ts";
import { reachesPane, useX11 } from "./scene.ts";

/** Each with its command, and its keys for a second pane, a third and a new window. */
const TERMINALS = [
  ["Xfce Terminal", ["xfce4-terminal"], ["ctrl+shift+t", "ctrl+shift+t", "ctrl+shift+n"]],
  ["Terminator", ["terminator"], ["ctrl+shift+o", "ctrl+shift+t", "ctrl+shift+i"]],
  ["Tilix", ["tilix"], ["ctrl+alt+r", "ctrl+shift+t", "ctrl+shift+n"]],
  ["GNOME Terminal", ["gnome-terminal"], ["ctrl+shift+t", "ctrl+shift+t", "ctrl+shift+n"]],
];
const PROGRAMS = Object.fromEntries(TERMINALS.map(([, [program]]) => [program, program]));

describeWith({ ...DESKTOP_PROGRAMS, ...PROGRAMS }, "tabs with one title", () => {
  const x = useX11({ accessible: true });
  const xdotool = (...words) => x.desktop.run("xdotool", ...words);

  /** Turns the shell that has the keyboard into an agent, which writes down what it reads. */
  async function agentInFront() {
    const agent = anAgent("same");
    const typed = join(tempFolder(), "typed");
    await xdotool("type", "--delay", "2", `exec ${agent.command} >${typed}\n`);
    const place = await agent.place();
    // Its title went to the file.
    await Bun.write(place.tty, "\x1b]2;same\x07");
    return { ...place, typed: () => readFileSync(typed, "utf8") };
  }

  async function keysGoTo(place) {
    const word = crypto.randomUUID().slice(0, 6);
    await xdotool("type", `${word}\n`);
    await eventually(() => expect(place.typed()).toContain(word));
  }

  it.each(TERMINALS)(
    "reaches each of %s, knows which is looked at, and goes back",
    async (name, command, keys) => {
      await x.open(command);
      const server = Number(await xdotool("getactivewindow", "getwindowpid"));
      onTestFinished(() => void process.kill(server, "SIGKILL"));
      const shells = () =>
        linuxProcesses()
          .all()
          .filter(({ parent, tty }) => parent === server && tty);
      const places = [];
      for (const key of [null, ...keys]) {
        const windows = await x.windows();
        if (key) await xdotool("key", key);
        await eventually(() => expect(shells()).toHaveLength(places.length + 1));
        if (key === keys.at(-1))
          await eventually(async () => expect(windows).not.toContain(await x.active()));
        places.push(await agentInFront());
      }

      await x.looksAt(places, 3);
      for (const index of [0, 3, 2, 1]) {
        expect(await reachesPane(places[index])).toBe(`${name} on ${places[index].tty}`);
        await x.looksAt(places, index);
        await keysGoTo(places[index]);
      }
      const wayBack = new WayBack(table);
      await wayBack.record(() => focus(places[2], table, wayBack.steps));
      await x.looksAt(places, 2);
      expect(await wayBack.take()).toMatchObject({ reached: "pane" });
      await x.looksAt(places, 1);
      await keysGoTo(places[1]);
      await eventually(async () =>
        expect(await xdotool("getactivewindow", "getwindowname")).toContain("same"),
      );
    },
  );
});
