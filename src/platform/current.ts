import { linux } from "./linux.ts";
import { macos } from "./macos.ts";
import type { Platform } from "./platform.ts";
import { windows } from "./windows.ts";

const PLATFORMS: Partial<Record<NodeJS.Platform, Platform>> = { darwin: macos, win32: windows };

/** The platform that Beckon runs on. */
export const platform: Platform = PLATFORMS[process.platform] ?? linux;
