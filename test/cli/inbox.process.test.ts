import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Beckon, eventually } from "../support/beckon.ts";

const report = (beckon, name, state, more) =>
  beckon.post("/hooks/custom", { session: name, cwd: `/src/${name}`, state, ...more });

it("dismisses all, marks one as unread and forgets another, each by a part of its name", async () => {
  const beckon = await new Beckon().start();
  const counts = async () => {
    const { attention, unread } = await beckon.snapshot();
    return [attention, unread];
  };
  await report(beckon, "checkout", "done");
  await report(beckon, "search", "done", { reason: "question" });
  await report(beckon, "billing", "errored");
  await report(beckon, "deploy", "blocked");
  expect(await counts()).toEqual([3, 1]);
  expect((await beckon.run("dismiss", "--all")).stdout).toContain("1 still waits");
  expect(await counts()).toEqual([1, 0]);
  expect((await beckon.run("unread", "check")).stdout).toBe("101 checkout is marked as unread.\n");
  expect((await beckon.run("forget", "dep")).code).toBe(0);
  await beckon.stop("SIGKILL");
  await beckon.start();
  expect(await counts()).toEqual([0, 1]);
  expect((await beckon.run("unread", "ch")).stderr).toContain("101 checkout, 102 search");
});

it("adds and removes rules with or without a watcher, and keeps the user's comments", async () => {
  const written = '{\n  // quiet, please\n  "sound": false,\n}\n';
  const beckon = new Beckon().configure(written);
  const config = () => fs.readFileSync(join(beckon.env.BECKON_HOME, "config.json"), "utf8");
  await beckon.run("rules", "hide", "--folder", "scratch*");
  await beckon.start();
  await report(beckon, "scratch-2", "blocked");
  await report(beckon, "shop", "done", { agent: "aider" });
  const mute = () => beckon.run("rules", "mute", "--agent", "aider");
  await mute();
  expect((await mute()).stdout).toBe("1  Hide agents in scratch*\n2  Mute aider\n");
  expect(await beckon.snapshot()).toMatchObject({ attention: 0, sessions: [{ muted: true }] });
  await beckon.run("rules", "remove", "1");
  expect((await beckon.snapshot()).attention).toBe(1);
  expect(config()).toContain("// quiet, please");
  expect(await (await beckon.request("/v1/rules")).json()).toEqual({
    rules: [{ agent: "aider", mute: true }],
  });
  expect((await beckon.post("/v1/rules", { mute: true })).status).toBe(400);
});

it.each([
  [["dismiss"]],
  [["dismiss", "--all", "shop"]],
  [["rules", "mute"]],
  [["rules", "remove", "7"]],
  [["rules", "--agent", "aider"]],
])("refuses %j as a wrong call", async (args) => {
  expect((await new Beckon().run(...args)).code).toBe(2);
});

it("fits the list to a terminal's width, and gives a pipe all of it", async () => {
  const beckon = await new Beckon().start();
  const caption = "安装依赖 and then a caption that runs far past the edge";
  await report(beckon, "shop", "working", { caption });
  await report(beckon, "blog", "done");
  expect((await beckon.run("status")).stdout).toContain(caption);

  const drawn = [];
  const terminal = { cols: 60, data: (_, bytes) => drawn.push(Buffer.from(bytes)) };
  await beckon.spawn(["status"], { terminal, stdout: undefined, stderr: undefined }).exited;
  await eventually(() => {
    const [, blog, shop] = Buffer.concat(drawn).toString().split("\r\n");
    expect(blog).toMatch(/blog.*\ds$/);
    expect(shop).toMatch(/shop.*安装依赖.*…$/);
    expect(Bun.stringWidth(shop)).toBe(60);
  });
});
