import { afterEach, expect, it, vi } from "vitest";
import { psProcesses } from "../../src/platform/macos/ps-processes.ts";
import { describeWith } from "../support/needs.ts";
import { stage } from "../terminals/staged.ts";

vi.mock(
  "../../src/system/run.ts",
  async () => (await import("../terminals/staged-run.ts")).stagedRun,
);
afterEach(() => vi.restoreAllMocks());

const LIST = "ps -axww -o pid=,ppid=,uid=,state=,tty=,lstart=,ucomm=";

function mac() {
  const uid = process.getuid();
  const row = (pid, parent, user, state, tty, name) =>
    `  ${pid}   ${parent}   ${user} ${state}   ${tty}  Fri Dec  4 07:05:09 2026     ${name}   \n`;
  const replies = {
    [LIST]:
      row(400, 1, uid, "S", "??", "Code Helper (Plu") +
      row(401, 400, uid + 1, "Ss", "ttys003", "login") +
      row(402, 401, uid, "S+", "ttys003", "node") +
      row(403, 402, uid, "Z+", "ttys003", "git"),
    "ps -ww -o pid=,args= -p 400,402": "  400 Code Helper\n  402 node /opt/gemini A=b\n",
    "ps -ww -o pid=,args= -E -p 402":
      "  402 node /opt/gemini A=b TMUX=/tmp/my dir/t,1,0 API_KEY=hush TMUX_PANE=%3\n",
    "lsof -nPw -a -p 402 -d cwd -Fpn": "p402\nfcwd\nn/Users/dev/my $(shop)\n",
    "lsof -nPw -a -p 400,402 -iTCP:4096 -Fpn":
      "p400\nf9\nn127.0.0.1:50000->127.0.0.1:4096\np402\nf7\nn127.0.0.1:4096\n",
  };
  const living = new Set([400, 401, 402, 403]);
  vi.spyOn(process, "kill").mockImplementation((pid) => {
    if (pid === 401 || !living.has(pid))
      throw Object.assign(new Error(), { code: pid === 401 ? "EPERM" : "ESRCH" });
    return true;
  });
  return {
    replies,
    living,
    row,
    calls: stage({ platform: "darwin" }, (command) => replies[command]),
    table: psProcesses(),
  };
}

describeWith({}, "the process table of macOS", () => {
  it("reads processes, other users' too, and leaves out zombies", async () => {
    const { table } = mac();
    await table.refresh();
    const start = "Fri Dec  4 07:05:09 2026";
    expect([400, 401, 402, 403].map((pid) => table.get(pid))).toEqual([
      { pid: 400, parent: 1, start, name: "Code Helper (Plu", tty: null, session: 0 },
      { pid: 401, parent: 400, start, name: "login", tty: "/dev/ttys003", session: 401 },
      { pid: 402, parent: 401, start, name: "node", tty: "/dev/ttys003", session: 401 },
      undefined,
    ]);
  });

  it("tells arguments, folder and variables, and keeps no secret", async () => {
    const { table } = mac();
    await table.refresh();
    expect([table.argv(402), table.cwd(402)]).toEqual([
      ["node", "/opt/gemini", "A=b"],
      "/Users/dev/my $(shop)",
    ]);
    expect(table.env(402, ["A", "TMUX", "TMUX_PANE", "API_KEY"])).toEqual({
      TMUX: "/tmp/my dir/t,1,0",
      TMUX_PANE: "%3",
    });
  });

  it("starts one program when nothing is new, and none for a pid that is known or dead", async () => {
    const { table, calls, living } = mac();
    await table.refresh();
    calls.length = 0;
    await Promise.all([table.refresh(), table.refresh(), table.refresh(402), table.refresh(999)]);
    living.delete(402);
    expect([table.get(402), calls.map((call) => call.join(" "))]).toEqual([undefined, [LIST]]);
  });

  it("finds a process that began during a reading, and keeps its copy when ps fails", async () => {
    const { table, replies, living, row } = mac();
    const early = table.refresh();
    replies[LIST] += row(500, 1, -2, "S", "??", "late");
    living.add(500);
    await Promise.all([early, table.refresh(500)]);
    delete replies[LIST];
    await table.refresh();
    expect(table.get(500)?.name).toBe("late");
  });

  it("finds who holds a port, not who is connected to it", async () => {
    expect(await mac().table.holderOfPort(4096, [400, 402])).toBe(402);
  });
});
