import { platform } from "../../platform/current.ts";
import type { Platform } from "../../platform/platform.ts";
import { linuxSetup } from "./linux.ts";
import { macosSetup } from "./macos.ts";
import type { PlatformSetup } from "./platform-setup.ts";
import { windowsSetup } from "./windows.ts";

export type PlatformName = Platform["name"];

export const PLATFORM_SETUPS: Record<PlatformName, PlatformSetup> = {
  linux: linuxSetup,
  macos: macosSetup,
  windows: windowsSetup,
};

/** The set-up of the platform that Beckon runs on. */
export const platformSetup: PlatformSetup = PLATFORM_SETUPS[platform.name];
