// The calls to Windows itself, answered by Wine.
import { beforeAll, expect, it } from "vitest";
import { soon } from "./support/screen.ts";
import { copyProject, HOME, read, STATE, succeed, write } from "./support/wine.ts";

const PROJECT = "C:\\beckon";
const ICONS = "HKCU\\Control Panel\\NotifyIconSettings";

/** Runs a module in the project, and gives what it passes to `answer`. */
async function answerOf(code) {
  const file = `${crypto.randomUUID()}.ts`;
  const answer = 'const answer = (it) => console.log("ANSWER", JSON.stringify(it));';
  write(`${PROJECT}\\${file}`, `${answer}\n${code}\nprocess.exit();`);
  return JSON.parse(/^ANSWER (.*)/m.exec(await succeed(["bun.exe", file], { cwd: PROJECT }))[1]);
}

beforeAll(() => copyProject(PROJECT));

it("reads another process's folder", async () => {
  const folders = [`${HOME}\\shop`, "C:\\"];
  write(`${folders[0]}\\file`, "");
  const found = await answerOf(`import { windows } from "./src/platform/windows.ts";
    const table = windows.processes();
    const folders = [];
    for (const cwd of ${JSON.stringify(folders)}) {
      const child = Bun.spawn([process.execPath, "-e", "console.log(1); await Bun.stdin.text()"], { cwd, stdin: "pipe" });
      await child.stdout.getReader().read();
      await table.refresh();
      folders.push(table.cwd(child.pid));
      child.kill();
    }
    answer([...folders, table.cwd(999_999)]);`);
  expect(found).toEqual([...folders, null]);
});

it("hears its global key, finds it taken a second time, and gives it back", async () => {
  const heard = await answerOf(`import { dlopen } from "bun:ffi";
    import { parseKey } from "./src/config/key.ts";
    import { windowsKey } from "./src/shortcut/windows.ts";
    const { keybd_event } = dlopen("user32.dll", { keybd_event: { args: ["u8", "u8", "u32", "u64"] } }).symbols;
    const heard = [];
    let wake;
    const hear = (what) => wake(heard.push(what));
    const next = () => new Promise((resolve) => (wake = resolve));
    const grab = () => windowsKey.grab(parseKey("Shift+Super+B"), {
      onHeld: () => hear("held"), onPress: () => hear("pressed"), onFailure: ({ message }) => hear(message),
    });
    const release = grab();
    await next();
    const [SHIFT, WINDOWS, B, DOWN, UP] = [0x10, 0x5b, 0x42, 0, 2];
    for (const way of [DOWN, UP]) for (const key of [SHIFT, WINDOWS, B]) keybd_event(key, 0, way, 0n);
    await next();
    grab();
    await next();
    await release();
    const releaseAgain = grab();
    await next();
    await releaseAgain();
    answer(heard);`);
  expect(heard).toEqual(["held", "pressed", expect.stringContaining("is taken"), "held"]);
});

it("takes Do Not Disturb for off where it is not told", async () => {
  const asked = await answerOf(`import { windows } from "./src/platform/windows.ts";
    import { run } from "./src/system/run.ts";
    answer(await windows.doNotDisturb("", run));`);
  expect(asked).toBe(false);
});

it("moves its own icon out of the overflow once, and only with leave", async () => {
  const paths = { 1: "C:\\other\\helpers\\2.1.4", 2: `${STATE}\\helpers\\2.1.4` };
  const call = (name) =>
    answerOf(`import * as taskbar from "./src/platform/windows/taskbar.ts";
      answer((await taskbar.${name}(${JSON.stringify(STATE)})) ?? null);`);
  const set = (id, ...value) => succeed(["reg", "add", `${ICONS}\\${id}`, "/f", "/v", ...value]);
  expect([await call("revealIcon"), await call("revealIcon")]).toEqual([
    expect.stringContaining("behind the ^"),
    null,
  ]);
  await call("allowPromotion");
  for (const [id, folder] of Object.entries(paths))
    await set(id, "ExecutablePath", "/d", `${folder}\\tray_windows_release.exe`);
  const values = (id) => succeed(["reg", "query", `${ICONS}\\${id}`]);
  expect(await call("revealIcon")).toBeNull();
  expect(await values(1)).not.toContain("IsPromoted");
  expect(await values(2)).toMatch(/IsPromoted.*0x1/);
  await set(2, "IsPromoted", "/t", "REG_DWORD", "/d", "0");
  await call("revealIcon");
  expect(await values(2)).toMatch(/IsPromoted.*0x0/);
});

it("reads a console's title from outside, marks it, and puts it back", async () => {
  write(
    `${PROJECT}\\tab.ts`,
    `import { dlopen } from "bun:ffi";
    const { SetConsoleTitleW } = dlopen("kernel32.dll", { SetConsoleTitleW: { args: ["ptr"] } }).symbols;
    SetConsoleTitleW(Buffer.from("✳ Zoë's shop\\0", "utf16le"));
    await Bun.write("tab.pid", String(process.pid));
    await Bun.sleep(240_000);`,
  );
  await succeed(["start", "bun.exe", "tab.ts"], { cwd: PROJECT });
  const pid = await soon(() => Number(/\d+/.exec(read(`${PROJECT}\\tab.pid`))[0]));
  const titles = await answerOf(`import { run } from "./src/system/run.ts";
    import { selfCommand } from "./src/system/self.ts";
    const command = [...selfCommand(), "console-title", "${pid}"];
    const titles = async () => JSON.parse((await run([...command, "999999"], { timeoutMs: 60_000 })).stdout);
    const seen = [await titles()];
    const marking = Bun.spawn([...command, "--mark", "Beckon 1"], { stdio: ["pipe", "ignore", "ignore"], windowsHide: true });
    while (marking.exitCode === null && (await titles())[0] !== "Beckon 1");
    seen.push(await titles());
    await marking.stdin.end();
    await marking.exited;
    answer([...seen, await titles()]);
    process.kill(${pid});`);
  expect(titles).toEqual(["✳ Zoë's shop", "Beckon 1", "✳ Zoë's shop"].map((own) => [own, null]));
});
