import { ask } from "../http/client.ts";
import type { Snapshot } from "../sessions/session.ts";
import { UsageError } from "../system/errors.ts";
import { BARS } from "./bars.ts";
import type { Command } from "./command.ts";
import { follow } from "./follow.ts";
import { jsonText } from "./json.ts";
import { list } from "./list.ts";

const CLEAR_SCREEN = "\x1b[H\x1b[2J";

const status: Command = async ({ options }) => {
  const { json, format } = options;
  if (json && format) throw new UsageError("--json and --format do not go together.");
  const bar = BARS[String(format)];
  const render: (snapshot: Snapshot) => string = bar ?? (json ? jsonText : list);
  if (options.follow) {
    const redraws = render === list && process.stdout.isTTY;
    const lead = format === "swiftbar" ? "~~~\n" : redraws ? CLEAR_SCREEN : "";
    return follow(render, bar?.(null), lead);
  }
  try {
    // A shell's prompt must not hang when the watcher does.
    const timeoutMs = bar ? 1000 : 5000;
    console.log(render(await ask<Snapshot>("GET", "/v1/sessions", undefined, { timeoutMs })));
    return 0;
  } catch (error) {
    // A bar shows what is printed, and its last count would otherwise stay.
    if (bar) console.log(bar(null));
    throw error;
  }
};

export default status;
