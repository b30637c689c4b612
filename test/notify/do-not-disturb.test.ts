import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { linux } from "../../src/platform/linux.ts";
import { macos } from "../../src/platform/macos.ts";
import { windows } from "../../src/platform/windows.ts";

// Real dunst is asked in test/e2e. This bus stands for the servers that cannot run there.
const bus = vi.hoisted(() => ({ invoke: vi.fn() }));
vi.mock("../../src/system/bus.ts", () => ({ withBus: (task) => task(bus) }));

const wnf = vi.hoisted(() => ({ status: 0, profile: 0 }));
vi.mock("bun:ffi", () => {
  const NtQueryWnfStateData = (name, _type, _scope, _stamp, profile, size) => {
    if (name[0] === 0x0d83063ea3bf1c75n && size[0] === 4) profile[0] = wnf.profile;
    return wnf.status;
  };
  return { dlopen: () => ({ symbols: { NtQueryWnfStateData } }) };
});

const printing = (stdout) => vi.fn(async () => ({ stdout }));

it.each([
  [
    "gnome-shell",
    "gsettings get org.gnome.desktop.notifications show-banners",
    "false\n",
    "true\n",
  ],
  ["Xfce Notify Daemon", "xfconf-query -c xfce4-notifyd -p /do-not-disturb", "true\n", "false\n"],
  ["mako", "makoctl mode", "default\ndo-not-disturb\n", "default\n"],
  ["SwayNotificationCenter", "swaync-client --get-dnd --skip-wait", "true", "false"],
])("asks %s with `%s`", async (server, command, on, off) => {
  bus.invoke.mockResolvedValue([server]);
  const ask = printing(on);
  expect(await linux.doNotDisturb(process.env.HOME, ask)).toBe(true);
  expect(ask).toHaveBeenCalledWith(command.split(" "));
  expect(await linux.doNotDisturb(process.env.HOME, printing(off))).toBe(false);
  expect(await linux.doNotDisturb(process.env.HOME, printing(""))).toBe(false);
});

it("reads Plasma's property, and takes a server without it as not silenced", async () => {
  bus.invoke.mockResolvedValueOnce(["Plasma"]).mockResolvedValueOnce(true);
  expect(await linux.doNotDisturb(process.env.HOME)).toBe(true);
  expect(bus.invoke.mock.lastCall[0].body).toEqual(["org.freedesktop.Notifications", "Inhibited"]);
  bus.invoke.mockResolvedValueOnce(["other"]).mockRejectedValueOnce(new Error("No such property"));
  expect(await linux.doNotDisturb(process.env.HOME)).toBe(false);
});

it.each([
  ["    NOC_GLOBAL_SETTING_TOASTS_ENABLED    REG_DWORD    0x0\r\n\r\n", true],
  ["    NOC_GLOBAL_SETTING_TOASTS_ENABLED    REG_DWORD    0x1\r\n\r\n", false],
  ["", false],
])("reads %j from the Windows registry as %s", async (reply, silenced) => {
  expect(await windows.doNotDisturb(process.env.HOME, printing(reply))).toBe(silenced);
});

it.each([
  [0, 1, true],
  [0, 2, true],
  [-1, 1, false],
  [0, 0, false],
])("takes Windows' answer %i with the quiet profile %i as %s", async (status, profile, is) => {
  Object.assign(wnf, { status, profile });
  expect(await windows.doNotDisturb(process.env.HOME, printing(""))).toBe(is);
});

it.each([
  ['{"data":[{"storeAssertionRecords":[{}]}]}', true],
  ['{"data":[{"storeInvalidationRecords":[{}]}, null]}', false],
  ['{"data":', false],
])("reads the Focus file %s of macOS as %s", async (content, silenced) => {
  const folder = join(process.env.HOME, "Library/DoNotDisturb/DB");
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, "Assertions.json"), content);
  expect(await macos.doNotDisturb(process.env.HOME)).toBe(silenced);
});
