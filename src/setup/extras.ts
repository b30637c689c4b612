import type { Extra } from "./extra.ts";
import { gnomeExtension } from "./gnome-extension.ts";
import { macosApplication } from "./macos-extra.ts";
import { EDITOR_EXTENSIONS } from "./vscode-extension.ts";
import { taskbarIcon } from "./windows-extra.ts";

export const EXTRAS: readonly Extra[] = [
  gnomeExtension,
  macosApplication,
  taskbarIcon,
  ...EDITOR_EXTENSIONS,
];
