import { replyEnding, replyEndingSource } from "../reply-ending.ts";
import { safeArguments } from "../safe-arguments.ts";

/** The functions that cut events down to status. */
export const PLUGIN_HELPERS = { safeArguments, replyEnding };
export type PluginHelpers = typeof PLUGIN_HELPERS;

/** The same as JavaScript that stands alone, for a plugin's file. */
export function helpersSource(): string {
  return `{\nsafeArguments: ${safeArguments},\nreplyEnding: ${replyEndingSource()}\n}`;
}
