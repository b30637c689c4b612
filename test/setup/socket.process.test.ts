// The installed hook and plugin against a real watcher, and against whoever takes its place.
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";
import { describeOnPosix, execute, SILENT } from "./support.ts";

const PLUGIN_HOST = `
  const { outbox } = (await import(process.argv[1])).default;
  outbox.send({ beckon_probe: "plugin" });
  await outbox.drain();`;

/** `bun --bun` puts a `node` of its own first on PATH. */
const PATH = process.env.PATH.replace(/[^:]*bun-node[^:]*:/g, "");

async function installedAt(folder) {
  const home = join(tempFolder(), folder);
  const beckon = await new Beckon({ BECKON_HOME: home }).start();
  await beckon.run("install", "pi", "--yes", "--no-login");
  const plugin = join(beckon.home, ".pi/agent/extensions/beckon.js");
  beckon.write("package.json", { type: "module" });
  async function sendBoth() {
    const input = '{"beckon_probe":"hook"}';
    expect(await execute([join(home, "hook"), "claude", "Stop"], { input })).toEqual(SILENT);
    const node = [Bun.which("node", { PATH }) ?? process.execPath, "--input-type=module"];
    expect((await execute([...node, "-e", PLUGIN_HOST, plugin])).code).toBe(0);
  }
  const probes = async () => (await (await beckon.request("/v1/health")).json()).probes;
  const changeEndpoint = (fields) => {
    const { url, token } = beckon.endpoint;
    beckon.write(join(home, "endpoint.json"), { url, token, ...fields });
  };
  return { beckon, sendBoth, probes, changeEndpoint };
}

describeOnPosix({ curl: "curl" }, "the hook and a plugin", () => {
  it.each([
    ["a short path", "state"],
    ["a path too long for a socket", `a "b" ${"é".repeat(80)}`],
  ])("reach a watcher in %s whose pid they cannot see, as from a sandbox", async (_, folder) => {
    const { sendBoth, probes, changeEndpoint } = await installedAt(folder);
    changeEndpoint({ pid: 2 ** 22 + 1 });
    await sendBoth();
    await eventually(async () => expect(await probes()).toEqual(["hook", "plugin"]));
  });

  it("send nothing to whoever holds the port and the pid after kill -9", async () => {
    const { beckon, sendBoth, probes, changeEndpoint } = await installedAt("state");
    await beckon.stop("SIGKILL");
    let connections = 0;
    const holder = Bun.listen({
      hostname: "127.0.0.1",
      port: Number(new URL(beckon.endpoint.url).port),
      socket: { open: () => void connections++, data() {} },
    });
    onTestFinished(() => holder.stop(true));
    changeEndpoint({ pid: process.pid });
    await sendBoth();
    expect(connections).toBe(0);

    await beckon.start();
    await sendBoth();
    await eventually(async () => expect(await probes()).toEqual(["hook", "plugin"]));
  });
});
