import { existsSync } from "node:fs";
import { Failure, messageOf } from "../system/errors.ts";
import { launcherPath, writeLauncher } from "./launcher.ts";
import { platformSetup } from "./platforms/current.ts";
import type { LoginItem } from "./platforms/platform-setup.ts";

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

/** Points the launcher at this install. The login item, which the user may have edited, stays. */
export async function repairLogin(): Promise<void> {
  if (existsSync(launcherPath()) || (await loginEnabled())) writeLauncher();
}

function loginItem(): LoginItem {
  return platformSetup.loginItem(launcherPath());
}
