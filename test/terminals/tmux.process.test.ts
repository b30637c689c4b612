import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { focus } from "../../src/terminals/focus.ts";
import { lookedAt } from "../../src/terminals/presence.ts";
import { readTitle } from "../../src/terminals/title.ts";
import { eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { anAgent, aTmux, kill, table } from "./real.ts";

afterEach(() => vi.unstubAllEnvs());

/**
 * Session "front" with a shell, and session "work" with the agent in the second pane of its second
 * window.
 */
async function twoSessions(tmux = aTmux(), title = "") {
  tmux("new-session", "-d", "-s", "front");
  tmux("new-session", "-d", "-s", "work");
  tmux("new-window", "-d", "-t", "work:");
  return { tmux, place: await tmux.agent(["split-window", "-t", "work:1"], title) };
}

const activePane = (tmux, session) =>
  tmux("display-message", "-p", "-t", `${session}:`, "#{pane_id}");

/** Waits for the next second, since tmux keeps the time of a client's last key in seconds. */
async function typeIn(client, tmux) {
  const latest = () => Math.max(...tmux("list-clients", "-F", "#{client_activity}").split("\n"));
  const before = latest();
  await eventually(() => {
    client.press(" ");
    expect(latest()).toBeGreaterThan(before);
  });
}

describeWith({ tmux: "tmux" }, "focus in tmux", () => {
  it("switches a client that shows another session to the agent's pane", async () => {
    const { tmux, place } = await twoSessions();
    const client = await tmux.attach("front");
    expect(await focus(place, table)).toEqual({
      reached: "pane",
      where: "tmux session work, window 1, pane 1",
      remedy: null,
    });
    expect(client.pane()).toBe(place.env.TMUX_PANE);
  });

  it("selects the pane of a detached session, and gives a command that attaches to it", async () => {
    const { tmux, place } = await twoSessions(aTmux({}, "it's, a $(socket)"));
    const { reached, remedy } = await focus(place, table);
    expect(reached).toBe("pane");
    expect(activePane(tmux, "work")).toBe(place.env.TMUX_PANE);
    const client = await tmux.attach("front", ["sh", "-c", `exec ${remedy.split("Run: ")[1]}`]);
    expect(client.pane()).toBe(place.env.TMUX_PANE);
  });

  it("uses a client that already shows the session, and leaves the other alone", async () => {
    const { tmux, place } = await twoSessions();
    const [atWork, atFront] = [await tmux.attach("work"), await tmux.attach("front")];
    await typeIn(atFront, tmux);
    const before = atFront.pane();
    await focus(place, table);
    expect([atWork.pane(), atFront.pane()]).toEqual([place.env.TMUX_PANE, before]);
  });

  it("switches the client that was used last when none shows the session", async () => {
    const { tmux, place } = await twoSessions();
    const [used, other] = [await tmux.attach("front"), await tmux.attach("front")];
    await typeIn(used, tmux);
    await focus(place, table);
    expect([used.pane(), other.pane()]).toEqual([place.env.TMUX_PANE, activePane(tmux, "front")]);
  });

  it("passes over a client that was left attached through ssh", async () => {
    const { tmux, place } = await twoSessions();
    const sshd = join(tempFolder(), "sshd");
    fs.symlinkSync("/bin/sh", sshd);
    await tmux.attach("work", [sshd, "-c", '"$@"; exit', "sh"]);
    const here = await tmux.attach("front");
    await typeIn(here, tmux);
    await focus(place, table);
    expect(here.pane()).toBe(place.env.TMUX_PANE);
  });

  it("stays in the client's own session of a group", async () => {
    const { tmux, place } = await twoSessions();
    tmux("new-session", "-d", "-s", "work-twin", "-t", "work");
    await tmux.attach("work-twin");
    expect((await focus(place, table)).where).toContain("session work-twin");
    expect(tmux("list-clients", "-F", "#{session_name} #{pane_id}")).toBe(
      `work-twin ${place.env.TMUX_PANE}`,
    );
  });

  it("selects the panes of both servers when tmux runs inside tmux", async () => {
    const { tmux: inner, place } = await twoSessions();
    const outer = aTmux();
    outer("new-session", "-d", "-s", "outer");
    const holding = outer(
      "new-window",
      "-dP",
      "-F",
      "#{pane_id}",
      "env",
      "TMUX_PANE=",
      ...inner.attachCommand("front"),
    );
    await eventually(() => expect(inner("list-clients")).not.toBe(""));
    const client = await outer.attach("outer");
    const where = "tmux session work, window 1, pane 1, in tmux session outer, window 1, pane 0";
    expect(await focus(place, table)).toEqual({ reached: "pane", where, remedy: null });
    expect([client.pane(), inner("list-clients", "-F", "#{pane_id}")]).toEqual([
      holding,
      place.env.TMUX_PANE,
    ]);
  });

  it("goes by ancestry when the variables name another server's pane", async () => {
    const [own, other] = [await twoSessions(), await twoSessions()];
    const before = activePane(other.tmux, "work");
    expect((await focus({ ...own.place, env: other.place.env }, table)).reached).toBe("pane");
    expect([activePane(own.tmux, "work"), activePane(other.tmux, "work")]).toEqual([
      own.place.env.TMUX_PANE,
      before,
    ]);
  });

  it("does not follow variables that a process outside tmux has inherited", async () => {
    const { tmux, place } = await twoSessions();
    const agent = anAgent();
    const server = Bun.spawn([agent.command], {
      env: { ...process.env, ...place.env },
      stdin: "pipe",
      detached: true,
    });
    try {
      expect(await focus(await agent.place(), table)).toMatchObject({
        reached: "nothing",
        remedy: expect.any(String),
      });
      const inEditor = {
        pid: null,
        tty: null,
        cwd: null,
        env: { ...place.env, TERM_PROGRAM: "vscode" },
      };
      expect(await focus(inEditor, table)).toMatchObject({ reached: "nothing", where: "VS Code" });
      expect(activePane(tmux, "work")).not.toBe(place.env.TMUX_PANE);
    } finally {
      server.kill();
    }
  });

  it("finds the pane from variables alone, unless they are from an earlier server", async () => {
    const { tmux, place } = await twoSessions();
    const stale = { ...place.env, TMUX: `${tmux.socket},1,0` };
    expect((await focus({ pid: null, tty: null, cwd: null, env: stale }, table)).reached).toBe(
      "nothing",
    );
    expect((await focus({ pid: null, tty: null, cwd: null, env: place.env }, table)).reached).toBe(
      "pane",
    );
    expect(activePane(tmux, "work")).toBe(place.env.TMUX_PANE);
  });

  it.each([
    ["whose shell lives on", (command) => `${command}; exec sh`],
    ["that tmux keeps after its end", (command) => `exec ${command}`],
  ])("finds a crashed agent's pane %s", async (_, around) => {
    const [tmux, agent] = [aTmux(), anAgent()];
    tmux("new-session", "-d", "-s", "work", ";", "set-option", "-g", "remain-on-exit", "on");
    tmux("new-window", "-d", around(agent.command));
    const place = await agent.place();
    await kill(place);
    expect((await focus(place, table)).reached).toBe("pane");
    expect(activePane(tmux, "work")).toBe(place.env.TMUX_PANE);
  });

  it("does not take a new pane on a closed pane's device for it", async () => {
    const { tmux, place } = await twoSessions();
    await kill(place);
    const next = await tmux.agent(["new-window", "-t", "work:"]);
    expect(await focus({ ...place, tty: next.tty }, table)).toMatchObject({
      reached: "nothing",
      remedy: expect.stringContaining("has closed"),
    });
    expect(activePane(tmux, "work")).not.toBe(next.env.TMUX_PANE);
  });

  it("claims no success where the client's window cannot be raised", async () => {
    const { tmux, place } = await twoSessions();
    await tmux.attach("front");
    vi.stubEnv("WAYLAND_DISPLAY", "wayland-of-no-known-kind");
    expect(await focus(place, table)).toEqual({
      reached: "nothing",
      where: "tmux session work, window 1, pane 1",
      remedy: expect.stringContaining("no way to raise a window"),
    });
    expect(await lookedAt([place], table)).toEqual([false]);
  });

  it("needs no window raised for a user who is typing in that very client", async () => {
    const { tmux, place } = await twoSessions();
    const client = await tmux.attach("front");
    vi.stubEnv("WAYLAND_DISPLAY", "wayland-of-no-known-kind");
    await eventually(async () => {
      await typeIn(client, tmux);
      expect(await focus(place, table)).toMatchObject({ reached: "pane", remedy: null });
    });
  });

  it("treats a session's name as text", async () => {
    const { tmux, place } = await twoSessions();
    const ran = join(tempFolder(), "ran");
    const client = await tmux.attach("front");
    tmux("rename-session", "-t", "work", "--", `-t "'<b>_ $(touch ${ran}) ##(touch ${ran}) é\\;`);
    const { reached, where } = await focus(place, table);
    expect([reached, client.pane()]).toEqual(["pane", place.env.TMUX_PANE]);
    expect(where).toContain(`(touch ${ran}) #(touch ${ran}) é;`);
    expect(fs.existsSync(ran)).toBe(false);
  });

  it("reads the pane's title, also with a login item's lack of a locale", async () => {
    const { place } = await twoSessions(
      aTmux({ LC_ALL: "C.UTF-8" }),
      "✋  Action Required (#{pid};)",
    );
    vi.stubEnv("LC_ALL", "C");
    await eventually(async () =>
      expect(await readTitle(place, table)).toBe("✋  Action Required (#{pid};)"),
    );
  });
});
