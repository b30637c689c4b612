import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";
import { remoteAgent } from "../support/far-agent.ts";
import { aLaptop, enginePid, isRunning } from "../support/laptop.ts";
import { describeWith } from "../support/needs.ts";
import { SSH_PROGRAMS, startSshd } from "../support/sshd.ts";

async function linked(options) {
  const box = await startSshd(options);
  const laptop = await aLaptop(box);
  await laptop.link();
  return { box, laptop };
}

/** A host whose Beckon reads the time with an offset, which the test can change. */
async function withOwnClock(aheadMs) {
  const box = await startSshd({ hasBun: false });
  const ahead = box.write("ahead", "");
  const preload = box.write(
    "clock.js",
    `const { now } = Date;
    Date.now = () => now() + Number(require("node:fs").readFileSync(${JSON.stringify(ahead)}, "utf8"));`,
  );
  box.write(
    ".local/bin/bun",
    `#!/bin/sh\nexec '${process.execPath}' --preload '${preload}' "$@"`,
    0o755,
  );
  box.setClock = (ms) => {
    box.clockAheadMs = ms;
    fs.renameSync(box.write("ahead.new", `${ms}`), ahead);
  };
  box.setClock(aheadMs);
  const laptop = await aLaptop(box);
  await laptop.link();
  return { box, laptop };
}

/** Runs `act`, and returns a check that a row's state began meanwhile. */
async function timed(act) {
  const from = Date.now();
  await act();
  const to = Date.now();
  return ({ since }) => {
    expect(Date.parse(since)).toBeGreaterThan(from - 1500);
    expect(Date.parse(since)).toBeLessThan(to + 1500);
  };
}

describeWith({ ...SSH_PROGRAMS, bash: "bash" }, "agents on a host with an engine", () => {
  it("shows an approval and a kill, of which no hook tells", async () => {
    const { box, laptop } = await linked();
    const agent = await remoteAgent(box, "shop");
    await agent.block();
    const cwd = join(box.home, "shop");
    const fields = { host: "devbox", hooksOnly: false, cwd, pid: agent.pid };
    await laptop.shows({ shop: { ...fields, state: "blocked", caption: "running cargo test" } });
    agent.approve();
    await laptop.shows({ shop: "working" });
    agent.kill();
    await laptop.shows({ shop: { state: "crashed", needsAttention: true } });
  });

  it("loses no block, answer or kill during a cut, and dates each truly", async () => {
    const { box, laptop } = await linked();
    const [asks, answered, killed] = [
      await remoteAgent(box, "asks"),
      await remoteAgent(box, "answered"),
      await remoteAgent(box, "killed"),
    ];
    await answered.block();
    await laptop.shows({ asks: "working", answered: "blocked", killed: "working" });
    const before = await laptop.byName();
    box.wire.cut();
    await laptop.shows({ asks: "unknown", answered: "unknown", killed: "unknown" });
    expect((await laptop.snapshot()).attention).toBe(0);

    const beganInCut = await timed(() => asks.block());
    answered.approve();
    killed.kill();
    await Bun.sleep(4000);
    box.wire.restore();
    await laptop.shows({
      asks: { state: "blocked", id: before.asks.id, number: before.asks.number },
      answered: "working",
      killed: "crashed",
    });
    beganInCut((await laptop.byName()).asks);
  });

  it("keeps numbers and marks over a restart of the laptop, and a seen crash stays away", async () => {
    const { box, laptop } = await linked();
    const [shop, killed] = [await remoteAgent(box, "shop"), await remoteAgent(box, "killed")];
    killed.kill();
    await laptop.shows({ shop: "working", killed: "crashed" });
    const { id, number } = (await laptop.byName()).shop;
    await laptop.run("rename", "shop", "cart");
    await laptop.run("dismiss", "killed");
    await laptop.stop("SIGKILL");
    await shop.block();
    await laptop.start();
    await laptop.shows({ cart: { id, number, state: "blocked" } });
    expect(await laptop.rows()).toHaveLength(1);
  });

  it.each([300_000, -300_000])("gives true times with the host's clock %i ms ahead", async (ms) => {
    const { box, laptop } = await withOwnClock(ms);
    const agent = await remoteAgent(box, "shop");
    const beganNow = await timed(() => agent.block());
    await laptop.shows({ shop: "blocked" });
    beganNow((await laptop.byName()).shop);

    box.setClock(0);
    await Bun.sleep(1000);
    const endedNow = await timed(() => agent.finish());
    await laptop.shows({ shop: "done" });
    endedNow((await laptop.byName()).shop);
  });

  it("ends its engine after a day with no link", async () => {
    const { box, laptop } = await withOwnClock(0);
    const pid = enginePid(box);
    box.setClock(25 * 3_600_000);
    await Bun.sleep(1500);
    expect(isRunning(pid)).toBe(true);
    await laptop.stop();
    await Bun.sleep(1000);
    box.setClock(50 * 3_600_000);
    await eventually(() => expect(isRunning(pid)).toBe(false));
    await laptop.start();
    await laptop.reports("devbox: linked\n");
  });

  it("starts an engine that was killed, which finds its sessions again", async () => {
    const { box, laptop } = await linked();
    const agent = await remoteAgent(box, "shop");
    await laptop.shows({ shop: "working" });
    const { id } = (await laptop.byName()).shop;
    process.kill(enginePid(box), "SIGKILL");
    await agent.block();
    await laptop.shows({ shop: { id, state: "blocked" } });
  });

  it("makes a new connection as soon as the laptop wakes", async () => {
    const { laptop } = await linked();
    const log = () => fs.readFileSync(join(laptop.env.BECKON_HOME, "beckon.log"), "utf8");
    laptop.process.kill("SIGSTOP");
    await Bun.sleep(11_000);
    laptop.process.kill("SIGCONT");
    await eventually(() => expect(log()).toMatch(/this machine has slept\n.* Linked to devbox/));
  });

  it("does not vouch for the rows of an engine that hangs, and --remove ends that too", async () => {
    const { box, laptop } = await linked();
    await (await remoteAgent(box, "shop")).block();
    await laptop.shows({ shop: "blocked" });
    const pid = enginePid(box);
    process.kill(pid, "SIGSTOP");
    onTestFinished(() => void (isRunning(pid) && process.kill(pid, "SIGKILL")));
    await eventually(async () => expect((await laptop.snapshot()).attention).toBe(0), 60_000);
    expect(await laptop.remote("--remove")).toMatchObject({ code: 0 });
    await eventually(() => expect(isRunning(pid)).toBe(false));
  });

  it("serves two laptops, with text only for the one that asks, until the last one leaves", async () => {
    const { box, laptop } = await linked();
    const second = await aLaptop(box, { settings: { showText: true } });
    await second.link();
    const agent = await remoteAgent(box, "shop");
    await agent.finish("The secret is out.");
    await second.shows({ shop: { state: "done", lastReply: "The secret is out." } });
    await laptop.shows({ shop: { state: "done", lastReply: null } });
    await second.run("dismiss", "shop");
    expect((await laptop.byName()).shop.seen).toBe(false);
    for (const file of ["beckon.db", "beckon.db-wal", "beckon.log"])
      if (fs.existsSync(join(box.home, ".beckon-remote", file)))
        expect(box.read(`.beckon-remote/${file}`)).not.toContain("secret");

    expect((await laptop.remote("--remove")).stdout).toContain("Leave the hooks and the engine");
    expect(await laptop.rows()).toEqual([]);
    await agent.work();
    await second.shows({ shop: "working" });
    const pid = enginePid(box);
    expect(await second.remote("--remove")).toMatchObject({ code: 0 });
    expect(await second.rows()).toEqual([]);
    await eventually(() => expect(isRunning(pid)).toBe(false));
    expect(fs.readdirSync(box.home).sort()).toEqual([".claude", ".local", "shop"]);
  });

  it("leaves a Beckon that the host runs for itself alone", async () => {
    const box = await startSshd();
    const own = new Beckon({ HOME: box.home });
    await own.run("install", "claude", "opencode", "--yes", "--no-login");
    await own.start();
    const files = [".claude/settings.json", ".config/opencode/plugins/beckon.js"];
    const before = files.map(box.read);
    const laptop = await aLaptop(box);
    await laptop.link("opencode");
    expect(box.read(".config/opencode/plugins/beckon-remote.js")).toContain(".beckon-remote/");
    await (await remoteAgent(box, "shop")).block();
    const blocked = { state: "blocked", caption: "running cargo test" };
    await laptop.shows({ shop: blocked });
    await eventually(async () => expect(await own.rows()).toMatchObject([blocked]));

    await laptop.remote("--remove");
    expect(files.map(box.read)).toEqual(before);
    expect(fs.readdirSync(join(box.home, ".config/opencode/plugins"))).toEqual(["beckon.js"]);
    expect(await own.rows()).toMatchObject([blocked]);
  });

  it("needs no forwarding, and works through a pipe to `sshd -i`, as into a container", async () => {
    const box = await startSshd({ server: ["DisableForwarding yes"] });
    const laptop = await aLaptop(box);
    await laptop.run("remote", "piped", "claude", "--yes", "--ssh-config", box.config);
    await (await remoteAgent(box, "shop")).block();
    await laptop.shows({ shop: { host: "piped", state: "blocked" } });
  });
});
