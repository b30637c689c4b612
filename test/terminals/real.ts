// Real processes in real terminals. The table shows only what the test started.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { linuxProcesses } from "../../src/platform/linux/processes.ts";
import { macosProcesses } from "../../src/platform/macos/processes.ts";
import { lineage } from "../../src/system/processes.ts";
import { TERMINAL_VARIABLES } from "../../src/terminals/place.ts";
import { eventually, tempFolder } from "../support/beckon.ts";

const whole = process.platform === "darwin" ? macosProcesses() : linuxProcesses();
/** The test, and the servers that it started and that left it to become daemons. */
const roots = new Set([process.pid]);

export const table = {
  ...whole,
  // The runner's own terminal, above the test, stays out of reach.
  get: (pid) => (pid === process.ppid ? undefined : whole.get(pid)),
  pids: () => table.all().map(({ pid }) => pid),
  all: () =>
    whole.all().filter(({ pid }) => lineage(whole, pid).some((info) => roots.has(info.pid))),
};

/**
 * A stand-in for an agent. Start `command` somewhere; `place()` then tells where it sits, as a hook
 * would.
 */
export function anAgent(title = "", folder = tempFolder()) {
  const script = join(folder, `agent-${crypto.randomUUID()}`);
  fs.writeFileSync(`${script}.title`, title && `\x1b]2;${title}\x07`);
  fs.writeFileSync(script, '#!/bin/sh\ncat "$0.title"\necho $$ >"$0.pid"\nexec cat\n', {
    mode: 0o755,
  });
  async function place() {
    const pid = await eventually(
      () => Number(fs.readFileSync(`${script}.pid`, "utf8").match(/^\d+\n/)[0]),
      60_000,
    );
    // In the middle of its `exec` a process shows no variables.
    await eventually(async () => {
      await table.refresh();
      expect([table.get(pid).name, table.env(pid, ["PATH"]).PATH]).toEqual([
        "cat",
        expect.any(String),
      ]);
    });
    roots.add(
      lineage(table, pid).findLast((info) => info.parent <= 1 && info.pid > 1)?.pid ?? process.pid,
    );
    return {
      pid,
      tty: table.get(pid).tty,
      cwd: table.cwd(pid),
      env: table.env(pid, TERMINAL_VARIABLES),
    };
  }
  return { command: script, place };
}

export async function kill({ pid }) {
  process.kill(pid, "SIGKILL");
  await eventually(() => expect(table.get(pid)).toBeUndefined());
}

/** A tmux server on a socket of its own, which ends with the test. */
export function aTmux(env = {}, name = "tmux") {
  const socket = join(tempFolder(), name);
  const start = ["tmux", "-u", "-f", "/dev/null", "-S", socket];
  const inside = { ...process.env, SHELL: "/bin/sh", TERM: "xterm", ...env };
  const send = (...words) => Bun.spawnSync([...start, ...words], { env: inside });
  function tmux(...words) {
    const { success, stdout, stderr } = send(...words);
    if (!success) throw new Error(`tmux ${words.join(" ")}: ${stderr}`);
    return `${stdout}`.replace(/\n$/, "");
  }
  onTestFinished(() => void send("kill-server"));
  return Object.assign(tmux, {
    socket,
    attachCommand: (session) => [...start, "attach", "-t", session],
    /**
     * Starts an agent with a command such as new-window, which leaves the pane that was in front
     * there.
     */
    agent(words, title = "") {
      const agent = anAgent(title);
      tmux(...words, "-d", `exec ${agent.command}`);
      return agent.place();
    },
    /** Attaches a client on a terminal that no window shows. */
    async attach(session, around = []) {
      const before = tmux("list-clients", "-F", "#{client_pid}").split("\n");
      const drawn = [];
      const client = Bun.spawn([...around, ...start, "attach", "-t", session], {
        env: inside,
        terminal: { cols: 120, rows: 30, data: (_, bytes) => drawn.push(Buffer.from(bytes)) },
      });
      onTestFinished(() => {
        client.kill();
        client.terminal.close();
      });
      const clients = () => tmux("list-clients", "-F", "#{client_pid}").split("\n");
      const pid = await eventually(() =>
        clients()
          .find((one) => one && !before.includes(one))
          .toString(),
      );
      await table.refresh();
      const pane = () =>
        tmux("list-clients", "-F", "#{client_pid} #{pane_id}").match(
          new RegExp(`^${pid} (.*)`, "m"),
        )[1];
      return {
        pane,
        press: (keys) => client.terminal.write(keys),
        drawn: () => `${Buffer.concat(drawn)}`,
      };
    },
  });
}
