import * as fs from "node:fs";
import { expect, onTestFinished } from "vitest";
import { Beckon, eventually } from "./beckon.ts";

/** A running Beckon that sees no agent of its own, so all that it shows has come from `box`. */
export async function aLaptop(box, { env = {}, settings = {} } = {}) {
  const root = Bun.spawn(["sleep", "600"]);
  onTestFinished(() => void root.kill());
  const beckon = new Beckon({ BECKON_PROCESS_ROOT: `${root.pid}`, ...env });
  await beckon.configure(settings).start();
  const byName = async () =>
    Object.fromEntries((await beckon.rows()).map((row) => [row.name, row]));
  return Object.assign(beckon, {
    byName,
    remote: (...more) =>
      beckon.run("remote", "devbox", "--yes", "--ssh-config", box.config, ...more),
    async link(...more) {
      const added = await beckon.remote("claude", ...more);
      expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining("Linked.") });
      return added.stdout;
    },
    /** Waits for the rows of these names to have these fields, or this state. */
    shows(rows) {
      const wanted = Object.entries(rows).map(([name, row]) => [
        name,
        row.trim ? { state: row } : row,
      ]);
      return eventually(
        async () => expect(await byName()).toMatchObject(Object.fromEntries(wanted)),
        30_000,
      );
    },
    reports: (detail) =>
      eventually(async () => expect((await beckon.run("remote")).stdout).toMatch(detail), 30_000),
  });
}

export const enginePid = (box) => Number(box.read(".beckon-remote/pid"));

export function isRunning(pid) {
  try {
    return !fs.readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z");
  } catch {
    return false;
  }
}
