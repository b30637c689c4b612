// The extension's connection to a real Beckon, and its install, with no editor.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Link } from "../../src/vscode/extension/link.ts";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";

function aLink(endpointFile) {
  const heard = [];
  const link = new Link(endpointFile, {
    connected: () => {},
    requested: (request) => heard.push(request),
    closed: () => heard.push("closed"),
  });
  onTestFinished(() => link.dispose());
  link.connect();
  return heard;
}

describeWith({}, "the editors' extension", () => {
  it("waits for Beckon, is told the count by socket and by port, and needs the token", async () => {
    const beckon = new Beckon().configure({});
    const bySocket = aLink(join(beckon.env.BECKON_HOME, "endpoint.json"));
    await beckon.start();
    const byPort = aLink(beckon.write("port.json", { ...beckon.endpoint, socket: undefined }));
    const hear = (...expected) =>
      eventually(() => expect([bySocket, byPort]).toEqual([expected, expected]));
    const counts = [0, 1].map((attention) => ({ do: "count", attention }));
    await hear(counts[0]);
    await beckon.post("/hooks/custom", { session: "1", state: "blocked" });
    await hear(...counts);

    const route = "/v1/editors/window";
    expect((await fetch(beckon.endpoint.url + route)).status).toBe(401);
    expect((await beckon.post(route)).status).toBe(404);
    const stream = await beckon.request(route);
    expect((await beckon.post(route, { terminals: "many" })).status).toBe(400);
    await stream.body.cancel();
    await beckon.stop();
    await hear(...counts, "closed");
  });

  it("sends no token to a program that has taken Beckon's port", async () => {
    const tokens = [];
    const other = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: ({ headers }) => new Response(`${tokens.push(headers.get("authorization"))}`),
    });
    onTestFinished(() => other.stop(true));
    const file = join(tempFolder(), "endpoint.json");
    const endpoint = JSON.stringify({ url: other.url.origin, token: "t", pid: 1, proofKey: "k" });
    fs.writeFileSync(file, endpoint);
    aLink(file);
    await eventually(() => expect(tokens).not.toEqual([]));
    // A second try begins only once the first has ended.
    fs.writeFileSync(file, endpoint);
    await eventually(() => expect(tokens.slice(0, 2)).toEqual([null, null]));
  });

  it("gives the editor's own complaint, and calls an outdated copy a fault", async () => {
    const bin = tempFolder();
    const beckon = new Beckon({ PATH: `${bin}:/usr/bin:/bin` });
    fs.writeFileSync(join(bin, "codium"), "#!/bin/sh\necho 'Disk full' >&2; exit 1", {
      mode: 0o755,
    });
    beckon.write(".vscode-oss/extensions/extensions.json", [
      { identifier: { id: "beckon-tray.beckon" }, version: "0.0.1" },
    ]);
    expect(await beckon.run("install", "claude", "--yes", "--no-login")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("codium --install-extension failed: Disk full"),
    });
    expect((await beckon.run("doctor")).stdout).toContain("✗ VSCodium: has another version");
  });
});
