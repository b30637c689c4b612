// A stand-in for Claude Code on a test's host: a real process that writes its status file and runs
// the hooks that are in its settings.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { quoteSh } from "../../src/system/quote.ts";
import { eventually } from "./beckon.ts";

const REQUEST = { tool_name: "Bash", tool_input: { command: "cargo test" } };

/** `start` is given its command line, and runs it. The default is a plain child process. */
export async function remoteAgent(box, name, start = (command) => spawnPlain(box, command)) {
  const cwd = join(box.home, name);
  const orders = box.write(`${name}/orders`, "");
  const loop = `cd ${quoteSh(cwd)}; echo $$ >pid
    exec 3<orders; while :; do if read -r order <&3; then eval "$order"; else sleep 0.05; fi; done`;
  await start(["bash", "-c", `exec -a claude sh ${quoteSh(box.write(`${name}/loop`, loop))}`]);
  const pid = await eventually(() => Number(/^(\d+)\n/.exec(box.read(`${name}/pid`))[1]));
  const procStart = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ")[19];
  let count = 0;
  const agent = {
    pid,
    async hook(event, more = {}) {
      const payload = { session_id: name, cwd, hook_event_name: event, ...more };
      const file = box.write(`${name}/payload-${++count}`, JSON.stringify(payload));
      const entries = JSON.parse(box.read(".claude/settings.json")).hooks[event];
      for (const { command } of entries.flatMap(({ hooks }) => hooks))
        fs.appendFileSync(orders, `{ ${command}; } <${quoteSh(file)}\n`);
      fs.appendFileSync(orders, `rm ${quoteSh(file)}\n`);
      await eventually(() => expect(fs.existsSync(file)).toBe(false));
    },
    status(status, more = {}) {
      const entry = { pid, sessionId: name, cwd, procStart, status, ...more };
      const statusUpdatedAt = Date.now() + (box.clockAheadMs ?? 0);
      box.write(`.claude/sessions/${pid}.json`, JSON.stringify({ ...entry, statusUpdatedAt }));
    },
    async work() {
      await agent.hook("UserPromptSubmit");
      agent.status("busy");
    },
    async block() {
      await agent.hook("PermissionRequest", REQUEST);
      agent.status("waiting", { waitingFor: "permission prompt" });
    },
    /** As with the real one, no hook tells of it. */
    approve: () => agent.status("busy"),
    async finish(reply = "Done.") {
      await agent.hook("Stop", { last_assistant_message: reply });
      agent.status("idle");
    },
    kill: () => process.kill(pid, "SIGKILL"),
  };
  await agent.work();
  return agent;
}

function spawnPlain(box, command) {
  const child = Bun.spawn(command, { env: { PATH: process.env.PATH, HOME: box.home } });
  onTestFinished(() => void child.kill("SIGKILL"));
}
