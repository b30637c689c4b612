// A prompt runs this at every line, so it loads only what the format needs.
import { ask } from "../http/client.ts";
import type { Snapshot } from "../sessions/session.ts";
import { UsageError } from "../system/errors.ts";
import type { Command } from "./command.ts";

/** The snapshot is null while the watcher cannot be reached. */
type Bar = (snapshot: Snapshot | null) => string;

const COUNTS: Record<string, Bar> = {
  short: (snapshot) => (snapshot ? `${snapshot.attention}` : ""),
  tmux: (snapshot) =>
    snapshot?.attention
      ? `#[fg=colour16,bg=colour214,bold] ${snapshot.attention} waiting #[default]`
      : "",
};

const status: Command = async ({ options: { json, format, follow } }) => {
  if (json && format) throw new UsageError("--json and --format do not go together.");
  const bar: Bar | undefined =
    format === "waybar" || format === "swiftbar"
      ? (await import("./list-bars.ts"))[format]
      : COUNTS[String(format)];
  const list = bar || json ? undefined : (await import("./list.ts")).list;
  const render = (snapshot: Snapshot): string => (bar ?? list ?? JSON.stringify)(snapshot);
  if (follow) {
    const lead =
      format === "swiftbar" ? "~~~\n" : list && process.stdout.isTTY ? "\x1b[H\x1b[2J" : "";
    return (await import("./follow.ts")).follow(render, bar?.(null), lead);
  }
  try {
    // A prompt must not hang with the watcher.
    console.log(
      render(
        await ask<Snapshot>("GET", "/v1/sessions", undefined, { timeoutMs: bar ? 1000 : 5000 }),
      ),
    );
    return 0;
  } catch (error) {
    // A bar shows what is printed, and its last count would otherwise stay.
    if (bar) console.log(bar(null));
    throw error;
  }
};

export default status;
