import { join } from "node:path";
import type { Config } from "../config/schema.ts";
import { plain } from "../sessions/words.ts";
import { messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import { newQueue } from "../system/queue.ts";
import { unpack } from "../system/unpack.ts";
import { type Backend, chooseBackend } from "./backends.ts";
import type { Channel, ChannelOptions } from "./channel.ts";
import type { Notice } from "./notice.ts";

/** At most one notice is on screen: a later one replaces it. Nothing here throws. */
export interface Notifier {
  /** Resolves to whether it was delivered. */
  show(notice: Notice): Promise<boolean>;
  withdraw(): Promise<void>;
  health(): Promise<Health>;
  stop(): Promise<void>;
}

export interface NotifierOptions extends Pick<ChannelOptions, "onClick" | "clickUsesToken"> {
  backend(): Config["notifier"];
  home: string;
  log: Log;
}

const MAX_LINES = 12;

export function startNotifier(options: NotifierOptions): Notifier {
  const { backend: setting, home, log, onClick, clickUsesToken } = options;
  let current: { backend: Backend; channel: Channel } | undefined;
  const queue = newQueue();
  let failure = "";
  let stopped = false;

  function onError(error: unknown): undefined {
    failure = `A notification failed: ${plain(messageOf(error), 200)}`;
    log(failure);
  }

  function enqueue<T>(task: () => Promise<T>): Promise<T | undefined> {
    return queue(task).catch(onError);
  }

  async function close(): Promise<void> {
    const channel = current?.channel;
    current = undefined;
    await channel?.withdraw().finally(channel.stop);
  }

  /** Chosen at each use, since the setting can change and the bus can come after Beckon. */
  async function channel(): Promise<Channel> {
    const backend = await chooseBackend(setting());
    if (current?.backend === backend) return current.channel;
    await close();
    const icon = await writeIcon(home);
    current = {
      backend,
      channel: await backend.open({ home, icon, onClick, clickUsesToken, onError }),
    };
    return current.channel;
  }

  return {
    show: ({ title, body, ...rest }) =>
      enqueue(async () => {
        if (stopped) return false;
        failure = "";
        const lines = body.split("\n", MAX_LINES).map((line) => plain(line, 200));
        await (await channel()).show({ title: plain(title, 120), body: lines.join("\n"), ...rest });
        // A program that failed as it started has told `onError` by now.
        return failure === "";
      }).then(Boolean),
    withdraw: () => enqueue(async () => current?.channel.withdraw()),
    async health() {
      const found = stopped ? undefined : await enqueue(async () => (await channel()).health());
      const lastOneFailed = found?.ok && failure;
      if (found && !lastOneFailed) return { part: "notifications", ...found };
      const remedy =
        "Allow notifications in the system's settings, then try one with `beckon demo`.";
      return { part: "notifications", ok: false, detail: failure || "stopped", remedy };
    },
    stop() {
      stopped = true;
      return enqueue(close);
    },
  };
}

async function writeIcon(home: string): Promise<string> {
  const { logo } = await import("../../icons/pixmaps.json");
  try {
    return unpack(Buffer.from(logo, "base64"), join(home, "helpers", "beckon.png"));
  } catch {
    // A full disk costs the picture, not the notification.
    return "";
  }
}
