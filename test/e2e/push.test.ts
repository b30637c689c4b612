import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { run } from "../../src/system/run.ts";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";
import { freePort } from "../support/sshd.ts";

/** A server that lets nobody in without the token. */
async function startNtfy() {
  const folder = tempFolder();
  const [address, config] = [`127.0.0.1:${freePort()}`, join(folder, "server.yml")];
  fs.writeFileSync(
    config,
    `listen-http: "${address}"\nauth-file: "${join(folder, "users.db")}"\nauth-default-access: deny-all\nvisitor-request-limit-burst: 100000\n`,
  );
  const server = Bun.spawn(["ntfy", "serve", "--config", config], {
    env: process.env,
    stdout: "ignore",
    stderr: "ignore",
  });
  onTestFinished(async () => {
    server.kill("SIGKILL");
    await server.exited;
  });
  await eventually(() => fetch(`http://${address}/v1/health`));
  const options = { env: { NTFY_PASSWORD: "throwaway" }, timeoutMs: 20_000 };
  await run(["ntfy", "user", "--config", config, "add", "--role=admin", "dev"], options);
  const { stdout, stderr } = await run(
    ["ntfy", "token", "--config", config, "add", "dev"],
    options,
  );
  const [token] = /tk_\w+/.exec(stdout + stderr);
  const url = `http://${address}/secret-topic`;
  const messages = async () => {
    const lines = await (
      await fetch(`${url}/json?poll=1`, { headers: { authorization: `Bearer ${token}` } })
    ).text();
    return lines.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
  };
  return {
    url,
    token,
    messages,
    holds: (expected) => eventually(async () => expect(await messages()).toMatchObject(expected)),
  };
}

const report = (beckon, name, state = "blocked", more = {}) =>
  beckon.post("/hooks/custom", {
    session: name,
    name,
    agent: "claude",
    state,
    reason: state === "blocked" ? "permission" : undefined,
    ...more,
  });

describeWith({ ntfy: "ntfy" }, "pushes to a real ntfy server", () => {
  it("sends a standing block once, past a proxy setting and across a kill -9, and never an answered one", async () => {
    const { url, token, holds } = await startNtfy();
    const proxy = `http://127.0.0.1:${freePort()}`;
    const beckon = new Beckon({ HTTP_PROXY: proxy, http_proxy: proxy }).configure({
      push: { after: "2s", ntfy: { url, token } },
    });
    await beckon.start();
    await report(beckon, "answered");
    await report(beckon, "answered", "working");
    await report(beckon, "商店 & co", "blocked", { caption: "running cargo test" });
    const first = {
      title: "Claude needs permission",
      message: expect.stringMatching(/^\d{3} 商店 & co · allow cargo test\? · \d+s$/),
      priority: 4,
    };
    await holds([first]);

    await beckon.stop("SIGKILL");
    await beckon.start();
    await report(beckon, "later");
    const later = { title: "Claude needs permission", message: expect.stringContaining("later") };
    await holds([first, later]);
  });

  it("clears a push once it is answered", async () => {
    const { url, token, holds, messages } = await startNtfy();
    const beckon = await new Beckon()
      .configure({ push: { after: "0s", ntfy: { url, token } } })
      .start();
    await report(beckon, "shop");
    await holds([{ event: "message", sequence_id: expect.any(String) }]);
    const [{ sequence_id }] = await messages();
    await report(beckon, "shop", "working");
    await holds([{ event: "message" }, { event: "message_clear", sequence_id }]);
  });

  it("sends what stood through a pause as one push", async () => {
    const { url, token, holds } = await startNtfy();
    const beckon = await new Beckon()
      .configure({ push: { after: "0s", ntfy: { url, token } } })
      .start();
    await beckon.post("/v1/pause");
    for (const name of ["shop", "api", "docs"]) await report(beckon, name);
    await beckon.post("/v1/resume");
    await holds([
      {
        title: "3 agents need attention",
        message: expect.stringMatching(/shop.*\n.*api.*\n.*docs/),
      },
    ]);
  });

  it("shows a refusal in doctor without the topic, and works once the settings are fixed", async () => {
    const { url, token, holds } = await startNtfy();
    const beckon = await new Beckon().configure({ push: { after: "0s", ntfy: { url } } }).start();
    await report(beckon, "shop");
    const health = async () => (await beckon.request("/v1/health")).text();
    await eventually(async () => expect(await health()).toContain("answered 403"));
    const { stdout } = await beckon.run("doctor");
    expect(stdout).toMatch(/push \(ntfy\).*answered 403/);
    expect(stdout + fs.readFileSync(join(beckon.env.BECKON_HOME, "beckon.log"))).not.toContain(
      "secret-topic",
    );
    expect((await beckon.snapshot()).attention).toBe(1);

    beckon.configure({ push: { after: "0s", ntfy: { url, token } } });
    await eventually(async () => expect(await health()).not.toContain("answered 403"));
    await report(beckon, "api");
    await holds([{ message: expect.stringContaining("api") }]);
  });
});
