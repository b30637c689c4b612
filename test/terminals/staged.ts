// A made-up machine, for the programs that cannot run in a test. A file that uses it mocks run.ts with `stagedRun`.
import { onTestFinished, vi } from "vitest";

let answer = () => undefined;
const calls = [];

export const stagedRun = {
  findProgram: (name) => name,
  async run(command, options) {
    calls.push(command);
    const stdout = answer(command.join(" "), options);
    const missing = stdout === undefined;
    return {
      ok: !missing,
      code: missing ? null : 0,
      stdout: stdout ?? "",
      stderr: missing ? `${command[0]} is not installed` : "",
      missing,
    };
  },
};

/** `reply` gives a command's output, or undefined for a program that is missing. Returns the commands as they are run. */
export function stage({ platform = "linux", env = {} }, reply = () => undefined) {
  const real = process.platform;
  Object.defineProperty(process, "platform", { value: platform });
  for (const [name, value] of Object.entries({
    DBUS_SYSTEM_BUS_ADDRESS: "unix:path=/nonexistent",
    ...env,
  }))
    vi.stubEnv(name, value);
  answer = reply;
  calls.length = 0;
  onTestFinished(() => {
    Object.defineProperty(process, "platform", { value: real });
    vi.unstubAllEnvs();
  });
  return calls;
}

/** A table from rows of [pid, parent, name, tty?, variables?]. */
export function aTable(rows) {
  const all = rows.map(([pid, parent, name, tty = null]) => ({
    pid,
    parent,
    name,
    tty,
    start: "0",
    session: 0,
  }));
  const table = {
    refresh: async () => {},
    get: (pid) => all.find((info) => info.pid === pid),
    all: () => all,
    argv: () => [],
    env: (pid) => rows.find((row) => row[0] === pid)?.[4] ?? {},
    place: (pid, cwd = "/home/dev/shop") => ({
      pid,
      tty: table.get(pid).tty,
      cwd,
      env: table.env(pid),
    }),
  };
  return table;
}

export const HOSTILE = `-x "q" 'q' $(id) \`id\` #(id) <b>&_ \\ \x1b[2J`;

/** niri with windows given as [id, pid, title], the last in front. `more` answers other programs. */
export function niri(windows, more = () => undefined) {
  let front = windows.at(-1)[0];
  return stage({ env: { NIRI_SOCKET: "/run/niri" } }, (command, options) => {
    if (command === "niri msg --json windows")
      return JSON.stringify(
        windows.map(([id, pid, title]) => ({
          id,
          pid,
          title,
          app_id: null,
          is_focused: id === front,
        })),
      );
    const wanted = command.match(/^niri msg action focus-window --id (\d+)$/);
    if (wanted) front = Number(wanted[1]);
    return wanted ? "" : more(command, options);
  });
}

export const raised = (calls) =>
  calls.filter((call) => call.includes("focus-window")).map((call) => call.at(-1));
