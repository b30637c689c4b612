// A made-up machine, for the programs that cannot run in a test. A file that uses it mocks run.ts
// with `stagedRun`.
import { onTestFinished, vi } from "vitest";
import { platform } from "../../src/platform/current.ts";
import { linux } from "../../src/platform/linux.ts";
import { macos } from "../../src/platform/macos.ts";
import { windows } from "../../src/platform/windows.ts";
import { programs } from "./staged-run.ts";

// Copies, since the real platform's object is overwritten for the length of a test.
const PLATFORMS = { linux: { ...linux }, darwin: { ...macos }, win32: { ...windows } };
const REAL = process.platform;

function become(name) {
  Object.defineProperty(process, "platform", { value: name });
  for (const member of Object.keys(platform)) delete platform[member];
  Object.assign(platform, PLATFORMS[name]);
}

/**
 * `reply` gives a command's output, or undefined for a program that is missing. Returns the
 * commands as they are run.
 */
export function stage({ platform = "linux", env = {} }, reply = () => undefined) {
  become(platform);
  const variables = { DBUS_SYSTEM_BUS_ADDRESS: "unix:path=/nonexistent", ...env };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  programs.answer = reply;
  programs.calls.length = 0;
  onTestFinished(() => {
    become(REAL);
    vi.unstubAllEnvs();
  });
  return programs.calls;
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
    pids: () => all.map(({ pid }) => pid),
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

/** niri with windows as [id, pid, title], the last in front. `more` answers other programs. */
export function niri(windows, more = () => undefined) {
  let front = windows.at(-1)[0];
  return stage(
    { env: { NIRI_SOCKET: "/run/niri", WAYLAND_DISPLAY: "wayland-1" } },
    (command, options) => {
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
    },
  );
}

export const raised = (calls) =>
  calls.filter((call) => call.includes("focus-window")).map((call) => call.at(-1));
