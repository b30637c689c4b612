import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { quoteSh } from "../../src/system/quote.ts";
import { run } from "../../src/system/run.ts";
import { eventually, tempFolder } from "../support/beckon.ts";
import { aContainer } from "../support/container.ts";
import { DESKTOP_PROGRAMS } from "../support/desktop.ts";
import { remoteAgent } from "../support/far-agent.ts";
import { aLaptop } from "../support/laptop.ts";
import { describeWith } from "../support/needs.ts";
import { SSH_PROGRAMS, startSshd } from "../support/sshd.ts";
import { useX11 } from "./terminals/scene.ts";

/** A tmux on the host, with a blocked agent in a window that is not the current one. */
async function blockedInTmux(env, container) {
  const box = container ?? (await startSshd());
  const laptop = await aLaptop(box, { env });
  if (container) await laptop.run("remote", "box", "claude", "--yes", "--", ...box.command);
  else await laptop.link();
  const command = ["tmux", "-S", join(tempFolder(), "tmux"), "-f", "/dev/null"];
  const tmux = async (...args) =>
    (await run([...command, ...args], { timeoutMs: 10_000 })).stdout.trim();
  // With -D the server stays below the test's process, where the engine may look.
  const server = Bun.spawn([...command, "-D"], { env: { PATH: process.env.PATH, HOME: box.home } });
  onTestFinished(() => void server.kill());
  await eventually(async () =>
    expect((await run([...command, "-N", "info"])).stderr).not.toMatch(/connect|running/),
  );
  await tmux("new-session", "-d", "-s", "work", "cat");
  const agent = await remoteAgent(box, "shop", (start) => tmux("new-window", "-d", ...start));
  await agent.block();
  await laptop.shows({ shop: { state: "blocked", needsAttention: true } });
  const attach = [...command, "attach"].map(quoteSh).join(" ");
  return {
    box,
    laptop,
    tmux,
    attach,
    login: (host) => ["ssh", "-t", "-F", box.config, host, attach],
    window: () => tmux("display-message", "-p", "-t", "work", "#{window_index}"),
    attached: (count) =>
      eventually(async () =>
        expect((await tmux("list-clients")).split("\n").filter(Boolean)).toHaveLength(count),
      ),
    focus: async () => (await laptop.post("/v1/sessions/shop/focus")).json(),
  };
}

describeWith(
  {
    ...SSH_PROGRAMS,
    ...DESKTOP_PROGRAMS,
    tmux: "tmux",
    xterm: "xterm",
    script: "bsdutils",
    bash: "bash",
  },
  "a session in a host's tmux",
  () => {
    const x = useX11();

    it.each([
      ["by its port", "direct"],
      ["by the host's name, where a relay hides the port", "devbox"],
    ])("is selected there, and the window of its login is found %s", async (_, host) => {
      const { laptop, login, focus, window, attached } = await blockedInTmux(x.desktop.env);
      const holder = await x.open(["xterm", "-e", ...login(host)]);
      await attached(1);
      await x.xterm();
      const visit = await focus();
      expect(visit).toMatchObject({ reached: "pane", remedy: null });
      expect(visit.where).toMatch(/^tmux session work, window 1, pane 0 on devbox, in xterm/);
      expect([await window(), await x.active()]).toEqual(["1", holder]);
      await laptop.shows({ shop: { state: "blocked", seen: true } });
    });

    it.each([
      ["a shared connection", "direct", ["-o", "ControlMaster=auto", "-o", "ControlPath=SOCKET"]],
      ["a ProxyCommand", "piped", []],
      ["a gateway that hides the port", "devbox", []],
    ])("is found in the second of two logins through %s", async (_, host, options) => {
      const { box, laptop, attach, focus, attached } = await blockedInTmux(x.desktop.env);
      const socket = join(tempFolder(), "s");
      const ssh = [
        "ssh",
        "-t",
        "-F",
        box.config,
        ...options.map((o) => o.replace("SOCKET", socket)),
      ];
      const first = await x.open(["xterm", "-e", ...ssh, host, 'echo >"$HOME/in"; cat']);
      await eventually(() => box.read("in"));
      const second = await x.open(["xterm", "-T", "my work", "-e", ...ssh, host, attach]);
      await attached(1);
      await x.activate(first);
      expect([(await focus()).reached, await x.active()]).toEqual(["pane", second]);
      await eventually(async () =>
        expect(await x.desktop.run("xdotool", "getwindowname", second)).toBe("my work"),
      );
      const counts = (needsAttention) =>
        eventually(async () => {
          await x.markChanged();
          expect((await laptop.byName()).shop).toMatchObject({ needsAttention });
        }, 30_000);
      await counts(false);
      await x.activate(first);
      await counts(true);
    });

    it("is found in the window of a `docker exec`, on a host behind a pipe", async () => {
      const { box, attach, focus, attached } = await blockedInTmux(x.desktop.env, aContainer());
      const docker = box.write(
        "docker",
        '#!/bin/sh\ntty >"$1"; sleep 600 & trap "kill $!" HUP; wait',
        0o755,
      );
      const holder = await x.open(["xterm", "-e", docker, join(box.home, "tty")]);
      const tty = await eventually(() => /(.+)\n/.exec(box.read("tty"))[1]);
      await x.open(["xterm", "-e", docker, "/dev/null"]);
      // As in a container, the terminal there descends from nothing that shows it.
      const device = fs.openSync(tty, fs.constants.O_RDWR | fs.constants.O_NOCTTY);
      const env = { PATH: process.env.PATH, TERM: "xterm" };
      const relay = ["setsid", "-f", "script", "-qfc", attach, "/dev/null"];
      Bun.spawn(relay, { env, stdin: device, stdout: device });
      fs.closeSync(device);
      await attached(1);
      expect([(await focus()).reached, await x.active()]).toEqual(["pane", holder]);
    });

    it("is looked at only while both its pane there and its window here are in front", async () => {
      const { laptop, login, tmux, attached } = await blockedInTmux(x.desktop.env);
      const counts = (needsAttention) =>
        eventually(async () => {
          await x.markChanged();
          expect((await laptop.byName()).shop).toMatchObject({ state: "blocked", needsAttention });
        }, 30_000);
      const holder = await x.open(["xterm", "-e", ...login("direct")]);
      await attached(1);
      await tmux("select-window", "-t", "work:1");
      await counts(false);
      await tmux("select-window", "-t", "work:0");
      await counts(true);
      await tmux("select-window", "-t", "work:1");
      await counts(false);
      await x.xterm();
      await counts(true);
      await x.activate(holder);
      await counts(false);
    });

    it("is not taken to be in a new login while tmux still holds one that was cut", async () => {
      const { box, laptop, login, focus, attached } = await blockedInTmux(x.desktop.env);
      await x.open(["xterm", "-e", ...login("devbox")]);
      await attached(1);
      box.wire.cut();
      await eventually(async () => expect(await x.windows()).toEqual([]));
      box.wire.restore();
      await x.open(["xterm", "-e", "ssh", "-t", "-F", box.config, "devbox", "cat"]);
      await laptop.reports("linked");
      await eventually(async () => {
        const remedy = expect.stringContaining("-t devbox");
        expect(await focus()).toMatchObject({ reached: "nothing", remedy });
      });
      await x.markChanged();
      await Bun.sleep(3000);
      await laptop.shows({ shop: { seen: false, needsAttention: true } });
    });

    it("is attached in a new terminal where none shows it", async () => {
      const terminal = { ...x.desktop.env, TERMINAL: "xterm" };
      const { tmux, focus, window, attached } = await blockedInTmux(terminal);
      expect((await focus()).reached).not.toBe("nothing");
      await attached(1);
      expect(await window()).toBe("1");
      await tmux("detach-client", "-s", "work");
    });

    it("is offered with ssh -t where none can be opened, and goes on counting", async () => {
      const { laptop, focus, window, attached } = await blockedInTmux({ DISPLAY: "" });
      const { reached, remedy, attach } = await focus();
      expect([reached, await window()]).toEqual(["nothing", "1"]);
      expect(remedy).toMatch(/Run: ssh -F \S+ -t devbox .*tmux .*attach/);
      await laptop.shows({ shop: { state: "blocked", seen: false, needsAttention: true } });
      await x.open(["xterm", "-e", ...attach]);
      await attached(1);
    });
  },
);
