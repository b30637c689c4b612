// The real library, down to the command lines of programs that cannot run here.
import childProcess from "node:child_process";
import { channel as diagnostics } from "node:diagnostics_channel";
import { EventEmitter } from "node:events";
import { writeFileSync } from "node:fs";
import net from "node:net";
import os from "node:os";
import { join } from "node:path";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { openNodeNotifier } from "../../src/notify/node-notifier.ts";
import { linux } from "../../src/platform/linux.ts";
import { macos } from "../../src/platform/macos.ts";
import { windows } from "../../src/platform/windows.ts";
import { tempFolder } from "../support/beckon.ts";
import { onWindows } from "../support/systems.ts";

const NOTICE = { title: '-remove "ALL"', body: "214 $(id) <b>\nC:\\new", urgent: true };

afterEach(() => vi.restoreAllMocks());

async function opened(platform, type, release) {
  vi.spyOn(os, "type").mockReturnValue(type);
  vi.spyOn(os, "release").mockReturnValue(release);
  const runs = [];
  vi.spyOn(childProcess, "execFile").mockImplementation((program, args, finish) => {
    runs.push({ program, args, finish });
    if (args[0] === "-remove" || args[0] === "-close" || args.at(-2) === "-close")
      finish(null, "", "");
    return { kill() {} };
  });
  const [onClick, onError] = [vi.fn(), vi.fn()];
  const channel = await openNodeNotifier(
    { home: tempFolder(), icon: "beckon.png", onClick, onError },
    platform,
  );
  onTestFinished(channel.stop);
  return { channel, runs, onClick, onError };
}

it("on macOS shows in one group, reports a click on the newest only, and removes the group", async () => {
  const { channel, runs, onClick } = await opened(macos, "Darwin", "24.0.0");
  await channel.show(NOTICE);
  await channel.show({ ...NOTICE });
  expect(runs[0].program).toMatch(/terminal-notifier$/);
  expect(runs[0].args).toEqual([
    ...[
      "-title",
      '"-remove \\"ALL\\""',
      "-message",
      expect.stringMatching(/^"214 \\\$\(id\) <b>.*\\nC:\\\\new"$/),
    ],
    ...["-group", '"beckon"', "-action", "Go there"],
  ]);
  for (const { finish } of runs) finish(null, "@ACTIONCLICKED\n", "");
  expect(onClick).toHaveBeenCalledOnce();
  await channel.withdraw();
  expect(runs[2].args).toEqual(["-remove", '"beckon"']);
});

it("on macOS gives the notification a sound for a wait, and another for a finish", async () => {
  const { channel, runs } = await opened(macos, "Darwin", "24.0.0");
  for (const urgent of [true, false]) await channel.show({ ...NOTICE, urgent, audible: true });
  const sounds = runs.map(({ args }) => args[args.indexOf("-sound") + 1]);
  expect(sounds).toEqual(['"Ping"', '"Glass"']);
});

it("on Windows shows a silent toast with one id, hears its click, and closes it", async () => {
  let connect = () => {};
  vi.spyOn(net, "createServer").mockImplementation((listener) => {
    connect = listener;
    return { listen: (_, ready) => ready(), close() {} };
  });
  const { channel, runs, onClick } = await opened(windows, "Windows_NT", "10.0.22631");
  await channel.show(NOTICE);
  const value = (flag, { args } = runs[0]) => args[args.indexOf(flag) + 1];
  expect(runs[0].program).toMatch(/snoretoast-x\d\d\.exe$/);
  expect(["-t", "-m", "-id", "-p"].map((flag) => value(flag))).toEqual([
    NOTICE.title,
    NOTICE.body,
    "1",
    "beckon.png",
  ]);
  expect(runs[0].args).toContain("-silent");
  connect({
    on: (event, take) => event === "data" && take(Buffer.from("action=clicked;", "utf16le")),
  });
  runs[0].finish(null, "", "");
  expect(onClick).toHaveBeenCalledOnce();
  await channel.withdraw();
  expect(value("-close", runs[1])).toBe("1");
});

/** Shows a toast, and gives the SnoreToast that it starts to `act`. */
async function toastThat(act) {
  vi.spyOn(net, "createServer").mockReturnValue({ listen: (_, ready) => ready(), close() {} });
  const { channel, runs, onError } = await opened(windows, "Windows_NT", "10.0.22631");
  const showing = channel.show(NOTICE);
  await vi.waitFor(() => expect(runs).toHaveLength(1));
  const child = new EventEmitter();
  Object.assign(child, { spawnfile: runs[0].program, stderr: new EventEmitter() });
  diagnostics("child_process").publish({ process: child });
  child.emit("spawn");
  act(child);
  await showing;
  return onError.mock.calls.flat();
}

it("on Windows tells that toasts are switched off, without the toast's text", async () => {
  const faults = await toastThat((child) => {
    child.stderr.emit("data", "Notifications are disabled\r\nReason: DisabledFor");
    child.stderr.emit("data", `User Please make sure...\r\nCommand Line: -m ${NOTICE.body}`);
    child.emit("exit", 0);
  });
  expect(faults).toEqual(["notifications are switched off in Windows (DisabledForUser)"]);
});

it.each([
  [60_000, []],
  [0, ["snoretoast ended with code 4294967295"]],
])("on Windows takes the exit code -1 after %i ms for the faults %j", async (ms, faults) => {
  const exit = (child) => {
    const later = performance.now() + ms;
    vi.spyOn(performance, "now").mockReturnValueOnce(later);
    child.emit("exit", 0xffffffff);
  };
  expect(await toastThat(exit)).toEqual(faults);
});

// Its stand-in for notify-send needs POSIX file modes.
it.skipIf(onWindows)(
  "does without a click where notify-send is old, and keeps the text out of the error",
  async () => {
    const { channel, runs, onError } = await opened(linux, "Linux", "6.1.0");
    const folder = tempFolder();
    writeFileSync(join(folder, "notify-send"), "", { mode: 0o755 });
    vi.stubEnv("PATH", folder);
    await channel.show(NOTICE);
    const fail = ({ args, finish }, stderr) => {
      const cmd = `notify-send ${args.join(" ")}`;
      finish(Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), { cmd }));
    };
    fail(runs[0], "Unknown option --action=0=Go there");
    expect(runs[1].args.join(" ")).not.toContain("--action");
    fail(runs[1], "Could not connect");
    expect(onError.mock.calls).toEqual([["Could not connect"]]);
  },
);
