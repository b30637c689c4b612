import type { Extra } from "./extra.ts";
import { gnomeExtension } from "./gnome-extension.ts";
import { macosApplication } from "./macos-extra.ts";

export const EXTRAS: readonly Extra[] = [gnomeExtension, macosApplication];
