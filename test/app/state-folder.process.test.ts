import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";

const ROOT = join(import.meta.dirname, "../..");
const isPosix = process.platform !== "win32";
const canMount = process.platform === "linux" && Bun.spawnSync(["unshare", "-rm", "true"]).success;

it.runIf(isPosix)(
  "stops when its folder is deleted, and leaves the next Beckon's alone",
  async () => {
    const first = await new Beckon().start();
    first.process.kill("SIGSTOP");
    fs.rmSync(first.env.BECKON_HOME, { recursive: true });
    const second = await new Beckon({ HOME: first.home }).start();
    await second.post("/hooks/custom", { session: "shop", state: "blocked" });
    first.process.kill("SIGCONT");
    expect(await first.process.exited).toBe(0);
    expect(await first.output).toContain("was deleted, so Beckon stops");
    await eventually(async () =>
      expect((await second.run("status", "--format", "short")).stdout).toBe("1\n"),
    );
    await second.stop("SIGKILL");
    expect(await (await second.start()).rows()).toMatchObject([{ state: "blocked" }]);
  },
);

it.runIf(isPosix)("restores the files by which hooks and commands find it", async () => {
  const beckon = await new Beckon().start();
  const at = (name) => join(beckon.env.BECKON_HOME, name);
  const { token } = beckon.endpoint;
  for (const name of ["endpoint.json", "hook", "hook.sock"]) fs.rmSync(at(name));
  await eventually(() => expect(beckon.endpoint.token).toBe(token));
  const stdin = Buffer.from('{"session":"shop","state":"blocked"}');
  await Bun.spawn([at("hook"), "custom"], { stdin, env: beckon.env }).exited;
  expect(await beckon.rows()).toMatchObject([{ state: "blocked" }]);
  expect((await beckon.run("stop")).stdout).toBe("Beckon has stopped.\n");
});

/** Starts Beckon on a disk that is full. `before` runs while there is still room. */
function onFullDisk(before) {
  const script = `mkdir -p "$BECKON_HOME" && mount -t tmpfs -o size=1m none "$BECKON_HOME"
    ${before}
    head -c 2000000 /dev/zero >"$BECKON_HOME/filler" 2>/dev/null; exec "$@"`;
  const beckon = new Beckon();
  beckon.command = ["unshare", "-rm", "sh", "-c", script, "sh", ...beckon.command];
  const inside = (name) => `/proc/${beckon.process.pid}/root${beckon.env.BECKON_HOME}/${name}`;
  Object.defineProperty(beckon, "endpoint", {
    get: () => JSON.parse(fs.readFileSync(inside("endpoint.json"), "utf8")),
  });
  return { beckon, inside };
}

it.runIf(canMount)("starts and counts on a full disk", async () => {
  const earlierRun = `"$@" >/dev/null & until [ -s "$BECKON_HOME/endpoint.json" ]; do sleep 0.1; done
    kill $!; wait`;
  const beckon = await onFullDisk(earlierRun).beckon.start();
  await beckon.post("/hooks/custom", { session: "shop", state: "blocked" });
  expect((await beckon.snapshot()).attention).toBe(1);
});

it.runIf(canMount)(
  "writes its files once there is room, if its first start met a full disk",
  async () => {
    const { beckon, inside } = onFullDisk("");
    beckon.process = beckon.spawn(["start", "--no-tray"]);
    const { value } = await beckon.process.stdout.getReader().read();
    expect(Buffer.from(value).toString()).toContain("Beckon is watching");
    fs.rmSync(inside("filler"));
    await eventually(async () => expect(await beckon.rows()).toEqual([]));
    expect(fs.existsSync(inside("hook"))).toBe(true);
  },
);

it("says in doctor and start that the old code runs on after an upgrade", async () => {
  const copy = tempFolder();
  for (const name of ["bin", "src", "icons", "package.json"])
    fs.cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  fs.symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
  const beckon = await new Beckon({}, [process.execPath, join(copy, "bin/beckon.js")]).start();
  const says = async (command) =>
    /the old code still runs/.test((await beckon.run(command)).stdout);
  expect(await says("start")).toBe(false);
  const file = join(copy, "src/sessions/words.ts");
  fs.copyFileSync(file, `${file}.new`);
  fs.renameSync(`${file}.new`, file);
  expect([await says("start"), await says("doctor")]).toEqual([true, true]);
  onTestFinished(() => beckon.run("stop"));
  expect((await beckon.run("install", "pi", "--yes", "--no-login")).stdout).toContain("restarted");
  expect(await says("start")).toBe(false);
}, 90_000);
