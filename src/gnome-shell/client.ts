// Beckon's side of the talk with its GNOME Shell extension.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { MessageBus } from "dbus-native";
import { call, connect, withBus } from "../system/bus.ts";
import { CLIENT_NAME, EXTENSION, UUID } from "./protocol.ts";

const namedConnections = new WeakMap<MessageBus, Promise<unknown>>();

export function isGnome(env: Record<string, string | undefined> = process.env): boolean {
  // Budgie and GNOME Flashback name GNOME too, and have no Shell.
  const names = (env.XDG_CURRENT_DESKTOP ?? "").toLowerCase().split(":");
  return names.includes("gnome") && !names.some((name) => /budgie|flashback/.test(name));
}

/** Every argument of the extension's methods is a string. Rejects if the extension does not run. */
export async function callExtension(member: string, ...words: string[]): Promise<unknown> {
  const bus = await connect();
  if (!namedConnections.has(bus))
    namedConnections.set(bus, Promise.resolve(bus.requestName(CLIENT_NAME, 0)));
  await namedConnections.get(bus);
  return call(EXTENSION, member, "s".repeat(words.length), ...words);
}

export async function extensionRuns(): Promise<boolean> {
  const runs = withBus(async (bus) => await bus.nameHasOwner(EXTENSION.name));
  return (await runs.catch(() => false)) === true;
}

/** What to do when the extension is needed and does not run. */
export function extensionRemedy(): string {
  return existsSync(extensionFolder())
    ? "Log out and in again, and check that Beckon is switched on in GNOME's Extensions."
    : "Run `beckon install`, which adds Beckon's GNOME extension, then log out and in again.";
}

export function extensionFolder(): string {
  const data = process.env.XDG_DATA_HOME || join(process.env.HOME || homedir(), ".local", "share");
  return join(data, "gnome-shell", "extensions", UUID);
}
