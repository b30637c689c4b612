// Notifications through node-notifier: terminal-notifier on macOS, SnoreToast on Windows, notify-send elsewhere.
import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { NotificationCenter, NotifySend, WindowsToaster } from "node-notifier";
import { escapeMarkup } from "../system/bus.ts";
import { type Channel, type ChannelOptions, CLICK_LABEL, URGENT_MS } from "./channel.ts";
import type { Notice } from "./notice.ts";

const GROUP = "beckon";
const TOAST_ID = 1;
const END_LIMIT_MS = 1000;

type Done = (error: unknown, response?: unknown) => void;

interface Program {
  name: string;
  show(notice: Notice, done: Done): void;
  /** Takes the notification off the screen, where ending the program that waits for its click does not. */
  remove?(done: Done): void;
}

export async function openNodeNotifier(
  options: ChannelOptions,
  platform: NodeJS.Platform = process.platform,
): Promise<Channel> {
  const { home, icon, onClick, onError } = options;
  const customPath = Bun.isStandaloneExecutable
    ? await (await import("./programs.ts")).unpackNotifier(home)
    : undefined;
  const program =
    platform === "darwin"
      ? macOS(customPath)
      : platform === "win32"
        ? windows(icon, customPath)
        : linux(icon);
  const children = new Set<ChildProcess>();
  let live: Notice | null = null;

  /** The library keeps its child processes to itself, and one waits for as long as each notification can be clicked. */
  function onChild(message: unknown): void {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => {
      if (!child.spawnfile.includes(program.name)) return;
      children.add(child);
      child.once("exit", () => children.delete(child));
    });
  }

  async function endChildren(): Promise<void> {
    live = null;
    const ends = [...children].map(async (child) => {
      // At SIGINT notify-send closes its notification.
      child.kill("SIGINT");
      await atMost((done) => child.once("exit", done));
      child.kill("SIGKILL");
    });
    await Promise.all(ends);
  }

  subscribe("child_process", onChild);
  return {
    async show(notice) {
      await endChildren();
      live = notice;
      // An empty message is an error to the library.
      program.show({ ...notice, body: notice.body || " " }, (error, response) => {
        if (live !== notice) return;
        if (response === "activate") onClick();
        // Anything else in place of an error is the program's chatter on stderr.
        else if (error instanceof Error) onError(complaintOf(error));
      });
      // The program must have been seen to start before the next call can end it.
      await Bun.sleep(100);
    },
    async withdraw() {
      const shown = live;
      await endChildren();
      if (shown && program.remove) await atMost(program.remove);
    },
    async health() {
      if (
        platform === "darwin" ||
        platform === "win32" ||
        Bun.which(program.name, { PATH: process.env.PATH })
      ) {
        return { ok: true, detail: `sent through ${program.name}` };
      }
      return {
        ok: false,
        detail: "notify-send is not installed",
        remedy: "Install it (Debian: libnotify-bin).",
      };
    },
    async stop() {
      await endChildren();
      unsubscribe("child_process", onChild);
    },
  };
}

function macOS(customPath?: string): Program {
  const center = new NotificationCenter({ customPath });
  return {
    name: "terminal-notifier",
    // A click is reported only for a notification with actions.
    show: ({ title, body }, done) =>
      center.notify(
        { title, message: body, group: GROUP, actions: [CLICK_LABEL], timeout: false },
        done,
      ),
    remove: (done) => center.notify({ remove: GROUP }, done),
  };
}

function windows(icon: string, customPath?: string): Program {
  const toaster = new WindowsToaster({ customPath });
  return {
    name: "snoretoast",
    show: ({ title, body, urgent }, done) =>
      toaster.notify(
        {
          title,
          message: body,
          icon,
          id: TOAST_ID,
          sound: false,
          duration: urgent ? "long" : "short",
        },
        done,
      ),
    remove: (done) => toaster.notify({ remove: TOAST_ID }, done),
  };
}

function linux(icon: string): Program {
  const sender = new NotifySend();
  return {
    name: "notify-send",
    show({ title, body, urgent }, done) {
      // notify-send reads backslashes in the body as escapes.
      const message = escapeMarkup(body).replaceAll("\\", "\\\\");
      const timeout = urgent ? URGENT_MS / 1000 : undefined;
      const notification = {
        title,
        message,
        icon,
        timeout,
        "app-name": "Beckon",
        hint: `string:x-dunst-stack-tag:${GROUP}`,
      };
      sender.notify({ ...notification, actions: [CLICK_LABEL] }, (error, response) => {
        // libnotify has had actions since 0.7.10.
        if (error instanceof Error && complaintOf(error).includes("--action"))
          sender.notify(notification, done);
        else done(error, response);
      });
    },
  };
}

/** A failed program's message begins with its command line, which holds the notification's text and must not reach the log. */
function complaintOf(error: Error): string {
  if (!("cmd" in error)) return error.message;
  const said = error.message.replace(String(error.cmd), "").replace(/^Command failed: /, "");
  // GLib's warnings hold a pid and a time, with which the log would repeat the same complaint at every notification.
  return said.replace(/^.*-WARNING \*\*: .*$/gm, "").trim() || "the program failed";
}

function atMost(start: (done: () => void) => void): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, END_LIMIT_MS);
    start(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
