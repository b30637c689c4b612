// The installed hook and a real Beckon, with an agent that has pids of its own.
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";

const SANDBOX = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", "--kill-child"];
const hasSandboxes =
  process.platform === "linux" && Bun.spawnSync(["sh", "-c", `${SANDBOX.join(" ")} true`]).success;

describe.runIf(hasSandboxes)("an agent in a sandbox that shares the home folder", () => {
  it("has one row, with its pid outside, which ends with it", async () => {
    const beckon = await new Beckon().start();
    const hook = join(beckon.env.BECKON_HOME, "hook");
    const script = `echo '{"session_id":"s1"}' | sh "${hook}" droid UserPromptSubmit; read -r line`;
    const agent = beckon.write("droid", script);
    const sandbox = Bun.spawn([...SANDBOX, "sh", agent], { env: beckon.env, stdin: "pipe" });
    onTestFinished(() => sandbox.kill("SIGKILL"));

    await eventually(async () => expect(await beckon.rows()).toMatchObject([{ state: "working" }]));
    const [{ pid }] = await beckon.rows();
    expect(await Bun.file(`/proc/${pid}/status`).text()).toContain(`PPid:\t${sandbox.pid}\n`);
    process.kill(pid, "SIGKILL");
    const ended = [{ state: expect.stringMatching(/crashed|exited/) }];
    await eventually(async () => expect(await beckon.rows()).toMatchObject(ended));
  });
});
