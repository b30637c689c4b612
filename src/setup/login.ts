import { existsSync } from "node:fs";
import { Failure, messageOf } from "../system/errors.ts";
import type { Extra } from "./extra.ts";
import { launcherPath, writeLauncher } from "./launcher.ts";
import { platformSetup } from "./platforms/current.ts";

export const loginItem: Extra = {
  label: "Start at login",
  get place() {
    return systemItem().place;
  },
  state: () => systemItem().state(),
  install: () => setLogin(true),
  lacks: async () => ((await loginEnabled()) ? systemItem().lacks?.() : undefined),
  remove: async () => void (await setLogin(false)),
};

export async function loginEnabled(): Promise<boolean> {
  return (await loginItem.state()) === "installed";
}

/** Resolves to what the user still has to do, if anything. */
export async function setLogin(on: boolean): Promise<string | undefined> {
  const item = systemItem();
  try {
    if (!on) return void (await item.remove());
    writeLauncher();
    return await item.install();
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

function systemItem(): Omit<Extra, "label"> {
  return platformSetup.loginItem(launcherPath());
}
