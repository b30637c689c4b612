import { join } from "node:path";
import type { Config } from "../config/schema.ts";
import { plain } from "../sessions/words.ts";
import { withBus } from "../system/bus.ts";
import { messageOf } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import type { Log } from "../system/log.ts";
import { unpack } from "../system/unpack.ts";
import type { Channel } from "./channel.ts";
import type { Notice } from "./notice.ts";

/** At most one notice is on screen: a later one replaces it. Nothing here throws. */
export interface Notifier {
  show(notice: Notice): Promise<void>;
  withdraw(): Promise<void>;
  health(): Promise<Health>;
  stop(): Promise<void>;
}

export interface NotifierOptions {
  backend(): Config["notifier"];
  home: string;
  log: Log;
  onClick(): void;
}

type Kind = Exclude<Config["notifier"], "auto">;

const MOST_LINES = 12;

export function startNotifier({ backend, home, log, onClick }: NotifierOptions): Notifier {
  let current: { kind: Kind; channel: Channel } | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let failure = "";
  let stopped = false;

  function onError(error: unknown): undefined {
    failure = `A notification failed: ${plain(messageOf(error), 200)}`;
    log(failure);
  }

  function inTurn<T>(task: () => Promise<T>): Promise<T | undefined> {
    const result = queue.then(task).catch(onError);
    queue = result;
    return result;
  }

  async function close(): Promise<void> {
    const channel = current?.channel;
    current = undefined;
    await channel?.withdraw().finally(channel.stop);
  }

  /** Chosen at each use, since the setting can change and the bus can come after Beckon. */
  async function channel(): Promise<Channel> {
    const wanted = backend();
    const kind = wanted === "auto" ? await bestKind() : wanted;
    if (current?.kind === kind) return current.channel;
    await close();
    const open =
      kind === "dbus"
        ? (await import("./dbus.ts")).openDbus
        : (await import("./node-notifier.ts")).openNodeNotifier;
    current = {
      kind,
      channel: await open({ home, icon: await writeIcon(home), onClick, onError }),
    };
    return current.channel;
  }

  return {
    show: ({ title, body, urgent }) =>
      inTurn(async () => {
        if (stopped) return;
        failure = "";
        const lines = body.split("\n", MOST_LINES).map((line) => plain(line, 200));
        await (await channel()).show({ title: plain(title, 120), body: lines.join("\n"), urgent });
      }),
    withdraw: () => inTurn(async () => current?.channel.withdraw()),
    async health() {
      const found = stopped ? undefined : await inTurn(async () => (await channel()).health());
      if (found && !(found.ok && failure)) return { part: "notifications", ...found };
      const remedy =
        "Allow notifications in the system's settings, then try one with `beckon demo`.";
      return { part: "notifications", ok: false, detail: failure || "stopped", remedy };
    },
    stop() {
      stopped = true;
      return inTurn(close);
    },
  };
}

async function bestKind(): Promise<Kind> {
  if (process.platform === "darwin" || process.platform === "win32") return "node-notifier";
  return (await withBus(async () => "dbus" as const)) ?? "node-notifier";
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
