// A real Beckon and real terminals on the runner's desktop. All of them end with the test.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { Beckon, tempFolder } from "../../support/beckon.ts";
import { hand, saveScreenshot, soon } from "./screen.ts";

/**
 * It stands in for an agent: it tells its pid, and writes down all that it reads. That includes the
 * terminal's reports of gaining and losing the keyboard.
 */
const KEY_LOGGER = `stty -icanon -echo
printf '\\033]2;%s\\007\\033[?1004h' "$2"
echo $$ >"$1.pid"
exec cat >"$1.keys"`;

const GAINED_KEYBOARD = "\x1b[I";
const LOST_KEYBOARD = "\x1b[O";

/** A Beckon in the desktop's home folder, with a state of its own. It is not started yet. */
export function aBeckon(settings = {}) {
  return new Beckon({ HOME: process.env.HOME, BECKON_HOME: tempFolder() }).configure(settings);
}

/** Listens for calls of one method on the session bus. Gives a function that returns them. */
export async function overhear(member) {
  const file = join(tempFolder(), "calls");
  const command = ["dbus-monitor", "--session", `member='${member}'`];
  const monitor = Bun.spawn(command, { stdout: Bun.file(file) });
  onTestFinished(() => monitor.kill());
  const overheard = () => fs.readFileSync(file, "utf8");
  // The bus takes a connection's name when it becomes a monitor.
  await soon(() => expect(overheard()).toContain("NameLost"));
  return overheard;
}

/** Presence and notifications are off unless a test is about them. */
export async function startScene(settings = {}) {
  const beckon = aBeckon({ presence: false, notifications: false, ...settings });
  await beckon.start([]);
  // A notification under the pointer would never expire.
  await hand("mousemove", 100, 600);
  const folder = tempFolder();
  const programs = [];
  const pids = new Map();
  const read = (file) => fs.readFileSync(join(folder, file), "utf8");
  const inputOf = (name) => read(`${name}.keys`);
  const keysReadBy = (name) =>
    inputOf(name).replaceAll(GAINED_KEYBOARD, "").replaceAll(LOST_KEYBOARD, "");
  const keysOf = (name) => keysReadBy(name).length;

  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await saveScreenshot(`failed ${task.name.slice(0, 60)}`);
    await hand("key", "Escape");
    await beckon.stop();
    for (const pid of pids.values()) process.kill(pid);
    for (const program of programs) program.kill();
    await Promise.all(programs.map((program) => program.exited));
  });

  /** Starts a program that no test waits for. */
  function launch(...command) {
    programs.push(Bun.spawn(command, { cwd: folder, stdio: ["ignore", "ignore", "ignore"] }));
  }

  /** Presses a key, and tells which terminal reads it. */
  async function readerOfKey() {
    const before = new Map([...pids.keys()].map((name) => [name, keysOf(name)]));
    await hand("key", "comma");
    for (let tries = 0; tries < 20; tries++) {
      const reader = [...before.keys()].find((name) => keysOf(name) > before.get(name));
      if (reader) return reader;
      await Bun.sleep(50);
    }
    return "nobody";
  }

  const typeUntilReadBy = (name) => soon(async () => expect(await readerOfKey()).toBe(name));

  /** GNOME refuses a click's token once a key has been pressed, so the key comes last. */
  async function seeKeyboardIn(name) {
    const lastReport = (report) => inputOf(name).lastIndexOf(report);
    await soon(() =>
      expect(lastReport(GAINED_KEYBOARD), name).toBeGreaterThan(lastReport(LOST_KEYBOARD)),
    );
    await typeUntilReadBy(name);
  }

  return {
    beckon,
    launch,
    readerOfKey,
    seeKeyboardIn,
    keysReadBy,
    variablesOf: (name) => fs.readFileSync(`/proc/${pids.get(name)}/environ`, "utf8").split("\0"),

    /** Opens a window or a tab, and waits until it has the keyboard. */
    async open(name, terminal, title = `terminal ${pids.size}`) {
      launch(...terminal, "sh", "-c", KEY_LOGGER, "sh", join(folder, name), title);
      await soon(() => keysOf(name));
      pids.set(name, Number(read(`${name}.pid`)));
      await typeUntilReadBy(name);
    },

    /**
     * Reports a session of that name. It runs in the terminal of that name, if there is one. One
     * that is `asking` waits on through the keys that tests press, which would end a block.
     */
    async report(name, state) {
      const fields = state === "asking" ? { state: "done", reason: "question" } : { state };
      const body = { session: name, name, ...fields, pid: pids.get(name) };
      expect((await beckon.post("/hooks/custom", body)).status).toBe(204);
    },

    seeCount: (count) => soon(async () => expect((await beckon.snapshot()).attention).toBe(count)),

    /** Beckon asks about presence each second, so this outlasts several questions. */
    async seeCountStay(count) {
      await Bun.sleep(3000);
      expect((await beckon.snapshot()).attention).toBe(count);
    },
    sessionNamed: async (name) => (await beckon.rows()).find((row) => row.name === name),
    log: () => fs.readFileSync(join(beckon.env.BECKON_HOME, "beckon.log"), "utf8"),
  };
}
