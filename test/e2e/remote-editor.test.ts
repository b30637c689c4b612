// A host's agent in a terminal of a remote editor window. No build of such an editor runs here, so
// an xterm called `code` is its window, and the test answers for its extension.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { expect, it, onTestFinished } from "vitest";
import { eventually, tempFolder } from "../support/beckon.ts";
import { DESKTOP_PROGRAMS } from "../support/desktop.ts";
import { remoteAgent } from "../support/far-agent.ts";
import { aLaptop } from "../support/laptop.ts";
import { describeWith } from "../support/needs.ts";
import { SSH_PROGRAMS, startSshd } from "../support/sshd.ts";
import { anAgent } from "../terminals/real.ts";
import { useX11 } from "./terminals/scene.ts";

describeWith({ ...SSH_PROGRAMS, ...DESKTOP_PROGRAMS, xterm: "xterm" }, "a remote editor", () => {
  const x = useX11();

  async function aWindow(laptop, name, shell) {
    const [program, extensions] = [join(tempFolder(), "code"), anAgent()];
    symlinkSync(Bun.which("xterm"), program);
    const id = await x.open([program, "-e", extensions.command]);
    const { pid: extensionHost } = await extensions.place();
    const state = { id, active: null };
    const route = `/v1/editors/${name}`;
    const report = async (answer) =>
      laptop.post(route, {
        extensionHost,
        focused: (await x.active()) === id,
        active: state.active,
        terminals: [{ pid: shell, name: "bash" }],
        project: { name, path: null },
        remote: { name: `ssh-remote+${name}`, folders: ["/elsewhere"] },
        answer,
      });
    const requests = Readable.fromWeb((await laptop.request(route)).body);
    onTestFinished(() => void requests.destroy());
    createInterface(requests).on("line", (line) => {
      const request = JSON.parse(line);
      if (request.do === "show-terminal") state.active = request.pid;
      if (request.id) report({ id: request.id, yes: true }).catch(() => {});
    });
    // It stands in for the editor's event of gaining the keyboard.
    const reporting = setInterval(() => report().catch(() => {}), 200);
    onTestFinished(() => clearInterval(reporting));
    await report();
    return state;
  }

  it("is matched to its host's rows, and not to another machine's with the same pid", async () => {
    const box = await startSshd();
    const laptop = await aLaptop(box, { env: x.desktop.env });
    await laptop.link();
    const agent = await remoteAgent(box, "shop", (start) => {
      const shell = Bun.spawn(start, { terminal: { data() {} } });
      onTestFinished(() => void shell.kill());
    });
    await agent.block();
    await laptop.shows({ shop: { state: "blocked", needsAttention: true } });
    const own = await aWindow(laptop, "devbox", agent.pid);
    const other = await aWindow(laptop, "otherbox", agent.pid);

    const visit = await (await laptop.post("/v1/sessions/shop/focus")).json();
    expect(visit).toMatchObject({ reached: "pane", where: expect.stringContaining("in VS Code") });
    expect(await x.active()).toBe(own.id);
    expect([own.active, other.active]).toEqual([agent.pid, null]);
    const counts = (needsAttention) =>
      eventually(async () => {
        await x.markChanged();
        expect(await laptop.rows()).toMatchObject([{ needsAttention }]);
      });
    await counts(false);
    own.active = null;
    await counts(true);
  });
});
