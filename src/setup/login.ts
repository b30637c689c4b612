import { existsSync } from "node:fs";
import { Failure, messageOf } from "../system/errors.ts";
import { launcherPath, writeLauncher } from "./launcher.ts";
import { loginItem } from "./login-items.ts";

export function loginEnabled(): Promise<boolean> {
  return loginItem().enabled();
}

export function loginPlace(): string {
  return loginItem().place;
}

export function loginExists(): Promise<boolean> {
  return loginItem().exists();
}

export async function setLogin(on: boolean): Promise<void> {
  const item = loginItem();
  try {
    if (on) writeLauncher();
    await (on ? item.add() : item.remove());
  } catch (error) {
    throw new Failure(
      `The login item could not be changed: ${messageOf(error)}`,
      `Check that you may write ${item.place}.`,
    );
  }
}

/** Points an existing login item at this install. The item itself, which the user may have edited, stays as it is. */
export async function repairLogin(): Promise<void> {
  if (existsSync(launcherPath()) || (process.platform !== "win32" && (await loginEnabled())))
    writeLauncher();
}
