import { gnomeExtension } from "./gnome-extension.ts";
import { macosApplication } from "./macos-extra.ts";

/** Something beside the hooks that one kind of desktop needs. `install` offers it in its list. */
export interface Extra {
  /** A few words for the checklist. */
  label: string;
  /** Where it is written. */
  place: string;
  /** Whether this desktop has a use for it. */
  applies(): boolean;
  state(): Promise<"absent" | "outdated" | "installed">;
  /** Resolves to what the user still has to do, if anything. */
  install(): Promise<string | undefined>;
  remove(): Promise<void>;
}

export const EXTRAS: readonly Extra[] = [gnomeExtension, macosApplication];
