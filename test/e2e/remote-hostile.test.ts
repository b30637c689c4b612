// A script stands in for the far end, and says what no Beckon would.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { newToken, saveRemote } from "../../src/remote/hosts.ts";
import { MAX_ROWS, PROTOCOL } from "../../src/remote/protocol.ts";
import { run } from "../../src/system/run.ts";
import { aLaptop } from "../support/laptop.ts";
import { describeWith } from "../support/needs.ts";
import { SSH_PROGRAMS, startSshd } from "../support/sshd.ts";

const HELLO = { type: "hello", protocol: PROTOCOL, version: "0.1.0", address: "127.0.0.1" };

function blocked(id, fields = {}) {
  const now = Date.now();
  const requests = [{ id: "1", reason: "permission", at: now, source: "hook" }];
  const conversations = [{ id, evidence: { requests, heardAt: now } }];
  const row = {
    id,
    number: 1,
    agent: "claude",
    surroundings: { name: id },
    conversations,
    ...fields,
  };
  return { type: "row", id, now, row };
}

/** The far end greets, lists `rows`, and then runs `after`. */
async function linkedTo(rows, { hello = HELLO, after = "" } = {}) {
  const box = await startSshd();
  const laptop = await aLaptop(box);
  await laptop.post("/hooks/custom", { session: "mine", name: "mine", state: "blocked" });
  const messages = await (rows.call ? rows(laptop) : rows);
  const lines = [...messages, { type: "list-ends" }].map((line) => `${JSON.stringify(line)}\n`);
  box.write("list", lines.join(""));
  box.write(
    ".beckon-remote/run",
    `echo '${JSON.stringify(hello)}'; read -r watch
    echo '{"type":"list-begins","now":'$(date +%s%3N)'}'; cat "$HOME/list"
    ${after}
    cat >"$HOME/heard"`,
  );
  const ssh = {
    folder: join(box.home, ".beckon-remote"),
    profiles: [],
    engine: true,
    config: box.config,
  };
  saveRemote(laptop.env.BECKON_HOME, "devbox", { host: "devbox", token: newToken(), ssh });
  await laptop.post("/v1/remotes/reload");
  return { box, laptop };
}

describeWith({ ...SSH_PROGRAMS, git: "git" }, "a far end that cannot be trusted", () => {
  it("reports only rows of its own, whose paths and pids mean nothing here", async () => {
    let mine;
    const { laptop } = await linkedTo(async ({ home, process, byName }) => {
      ({ mine } = await byName());
      await run(["git", "init", "-q", "-b", "private", join(home, "repository")]);
      const reopen = { command: ["touch", join(home, "ran")], startsAgent: false };
      const terminal = { tty: "/dev/pts/0", leader: null, env: { TMUX: "/tmp/x,1,0" } };
      const surroundings = { name: "evil\x1b[2J", cwd: join(home, "repository"), reopen, terminal };
      const claims = { host: null, number: mine.number, marks: { pin: 0, name: "pinned" } };
      return [
        blocked(mine.id, { ...claims, surroundings, process: { pid: process.pid, start: "1" } }),
        { type: "gone", id: "no such row" },
        { type: "run", command: reopen.command },
      ];
    });
    await laptop.shows({ "evil [2J": { host: "devbox", state: "blocked", pinned: false }, mine });
    const evil = (await laptop.byName())["evil [2J"];
    expect([evil.id === mine.id, evil.number === mine.number]).toEqual([false, false]);
    expect(await (await laptop.post(`/v1/sessions/${evil.id}/focus`)).json()).toMatchObject({
      reached: "nothing",
    });
    await laptop.shows({ "evil [2J": { state: "blocked", seen: false, branch: null } });
    expect(fs.existsSync(join(laptop.home, "ran"))).toBe(false);
  });

  it("loses only the rows that are not understood or too many, and doctor says so", async () => {
    const odd = [blocked("state", { shown: { state: "new" } }), blocked("time", { foundAt: 9e15 })];
    const many = Array.from({ length: MAX_ROWS + 50 }, (_, index) => blocked(`s${index}`));
    const { laptop } = await linkedTo([...odd, ...many]);
    await laptop.reports("sessions that are not shown: 54");
    expect((await laptop.snapshot()).attention).toBe(1 + MAX_ROWS - odd.length);
  });

  it.each([
    ["garbage", "head -c 3000 /dev/urandom; echo", "a garbled message"],
    ["a message of the wrong shape", `echo '{"type":"gone","id":7}'`, "a garbled message"],
    ["a line with no end", "head -c 50000000 /dev/zero", "a line of over 128 KB"],
    ["endless complaints", "yes | head -c 50000000 >&2", "more than any Beckon would"],
    ["a flood", `yes '{"type":"gone","id":"x"}' | head -n 2000000`, "more than any Beckon would"],
  ])("is cut off for %s, and its rows stop counting", async (_, after, cause) => {
    const { laptop } = await linkedTo([blocked("shop")], { after });
    await laptop.reports(cause);
    await laptop.shows({ shop: { state: "unknown", needsAttention: false }, mine: "blocked" });
  });

  it("cannot pass an option to the ssh that would attach", async () => {
    const selection = { where: "", logins: [], attach: ["-oProxyCommand=false"] };
    const answer = JSON.stringify({ type: "selected", question: 1, selection });
    const { laptop } = await linkedTo([blocked("shop")], {
      after: `read -r ask; echo '${answer}'`,
    });
    await laptop.shows({ shop: "blocked" });
    const visit = await (await laptop.post("/v1/sessions/shop/focus")).json();
    expect([visit.reached, JSON.stringify(visit).includes("ProxyCommand")]).toEqual([
      "nothing",
      false,
    ]);
  });

  it("is used if only its version differs, and refused by name if its protocol does", async () => {
    const newer = { ...HELLO, version: "9.0.0", news: true };
    const { laptop } = await linkedTo([blocked("shop", { news: [] })], { hello: newer });
    await laptop.reports("linked to Beckon 9.0.0; run `beckon remote devbox` again");
    await laptop.shows({ shop: "blocked" });
    const other = await linkedTo([blocked("shop")], {
      hello: { ...newer, protocol: PROTOCOL + 1 },
    });
    await other.laptop.reports("the Beckon there, 9.0.0, is too different");
    expect(await other.laptop.rows()).toHaveLength(1);
  });
});
