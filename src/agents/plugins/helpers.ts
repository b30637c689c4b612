import { replyEnding } from "../reply-ending.ts";
import { safeArguments } from "../safe-arguments.ts";

/** The functions that cut events down to status. Their source is copied into each plugin file. */
export const PLUGIN_HELPERS = { safeArguments, replyEnding };
export type PluginHelpers = typeof PLUGIN_HELPERS;
