// Notifications through node-notifier, which runs a different program on each platform.
import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { join } from "node:path";
import { NotificationCenter, NotifySend, WindowsToaster } from "node-notifier";
import { platform as current } from "../platform/current.ts";
import { unpackNotifier } from "../platform/helpers.ts";
import { notifierApp, notifierHealth } from "../platform/macos/notifier-app.ts";
import type { Platform } from "../platform/platform.ts";
import { escapeMarkup } from "../system/bus.ts";
import type { Health } from "../system/health.ts";
import { type Channel, type ChannelOptions, CLICK_LABEL, URGENT_MS } from "./channel.ts";
import type { Notice } from "./notice.ts";

const GROUP = "beckon";
const TOAST_ID = 1;
/** SnoreToast's exit codes: the toast was clicked, hidden, dismissed, timed out or answered. */
const TOAST_OUTCOMES = [0, 1, 2, 3, 4];
/** It gives up on a toast that is still there after a minute, with the code of a failure. */
const TOAST_GIVEN_UP_MS = 55_000;
const END_LIMIT_MS = 1000;

type Done = (error: unknown, response?: unknown) => void;

interface Program {
  name: string;
  show(notice: Notice, done: Done): void;
  /** Takes the notification off the screen, where ending the program does not. */
  remove?(done: Done): void;
  /** What an exit code says went wrong, where the library does not pass that on. */
  faultOf?(code: number, ranMs: number): string | undefined;
  /** The same for its stderr. */
  faultIn?(stderr: string): string | undefined;
  /** How long it may take to say that it shows nothing. */
  refusesWithinMs?: number;
  /** What is known before a notification is sent, where that is more than the program's name. */
  health?(): Promise<Omit<Health, "part"> | undefined>;
}

const PROGRAMS: Record<Platform["name"], (options: ChannelOptions) => Promise<Program>> = {
  macos: terminalNotifier,
  windows: snoreToast,
  linux: notifySend,
};

export async function openNodeNotifier(
  options: ChannelOptions,
  platform: Platform = current,
): Promise<Channel> {
  const { onClick, onError } = options;
  const program = await PROGRAMS[platform.name](options);
  const children = new Set<ChildProcess>();
  let live: Notice | null = null;
  let hasSent = false;
  let onFault = (): void => {};

  /** A program waits for as long as its notification can be clicked, and the library hides it. */
  function onChild(message: unknown): void {
    const child = (message as { process: ChildProcess }).process;
    const isOurs = () => child.spawnfile?.includes(program.name);
    const notice = live;
    const fail = (fault: string | undefined) => {
      if (!fault || !notice || notice !== live) return;
      live = null;
      onError(fault);
      onFault();
    };
    child.once("error", ({ code }: NodeJS.ErrnoException) => {
      if (program.faultOf && isOurs()) fail(`${program.name} could not be started (${code})`);
    });
    child.once("spawn", () => {
      if (!isOurs()) return;
      children.add(child);
      const startedAt = performance.now();
      let stderr = "";
      child.stderr?.on("data", (chunk) => {
        stderr += chunk;
        fail(program.faultIn?.(stderr));
      });
      child.once("exit", (code) => {
        children.delete(child);
        if (code !== null) fail(program.faultOf?.(code, performance.now() - startedAt));
      });
    });
  }

  async function endChildren(): Promise<void> {
    live = null;
    const ends = [...children].map(async (child) => {
      // At SIGINT notify-send closes its notification.
      child.kill("SIGINT");
      await waitBriefly((done) => child.once("exit", done));
      child.kill("SIGKILL");
    });
    await Promise.all(ends);
  }

  subscribe("child_process", onChild);
  return {
    async show(notice) {
      await endChildren();
      live = notice;
      hasSent = true;
      const refused = new Promise<void>((resolve) => {
        onFault = resolve;
      });
      // An empty message is an error to the library.
      program.show({ ...notice, body: notice.body || " " }, (error, response) => {
        if (live !== notice) return;
        if (response === "activate") onClick();
        // Anything else in place of an error is the program's chatter on stderr.
        else if (error instanceof Error) onError(complaintOf(error));
      });
      // The program must have been seen to start before the next call can end it.
      await Promise.race([Bun.sleep(program.refusesWithinMs ?? 100), refused]);
    },
    async withdraw() {
      const shown = live;
      await endChildren();
      if (shown && program.remove) await waitBriefly(program.remove);
    },
    async health() {
      return (
        (await program.health?.()) ?? {
          ok: true,
          detail: `sent through ${program.name}`,
          unproven: !hasSent,
        }
      );
    },
    async stop() {
      await endChildren();
      unsubscribe("child_process", onChild);
    },
  };
}

async function terminalNotifier({ home }: ChannelOptions): Promise<Program> {
  const app = await notifierApp(home);
  const center = new NotificationCenter({ customPath: app.program });
  return {
    name: "terminal-notifier",
    health: () => notifierHealth(app),
    show({ title, body, urgent, audible }, done) {
      const sound = audible ? { sound: urgent ? "Ping" : "Glass" } : {};
      // A click is reported only for a notification with actions.
      const actions = [CLICK_LABEL];
      center.notify(
        { title, message: body, group: GROUP, ...sound, actions, timeout: false },
        done,
      );
    },
    remove: (done) => center.notify({ remove: GROUP }, done),
  };
}

async function snoreToast({ home, icon }: ChannelOptions): Promise<Program> {
  const customPath = Bun.isStandaloneExecutable
    ? await unpackNotifier(join(home, "helpers"))
    : undefined;
  const toaster = new WindowsToaster({ customPath });
  return {
    name: "snoretoast",
    faultOf(code, ranMs) {
      const isSound = TOAST_OUTCOMES.includes(code) || ranMs > TOAST_GIVEN_UP_MS;
      return isSound ? undefined : `snoretoast ended with code ${code}`;
    },
    // It then exits as for a click. Only the reason is taken, since the toast's text follows it.
    faultIn(stderr) {
      const refusal = /Notifications are disabled.*?(Disabled(?:For|By)[A-Za-z]+)\W/s;
      const [, reason] = refusal.exec(stderr.replaceAll("\0", "")) ?? [];
      return reason && `notifications are switched off in Windows (${reason})`;
    },
    refusesWithinMs: 1000,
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

async function notifySend({ icon }: ChannelOptions): Promise<Program> {
  const sender = new NotifySend();
  return {
    name: "notify-send",
    async health() {
      if (Bun.which("notify-send", { PATH: process.env.PATH })) return undefined;
      const remedy = "Install it (Debian: libnotify-bin).";
      return { ok: false, detail: "notify-send is not installed", remedy };
    },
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
        const lacksActions = error instanceof Error && complaintOf(error).includes("--action");
        if (lacksActions) sender.notify(notification, done);
        else done(error, response);
      });
    },
  };
}

/** The error's message without the command line, whose text must not reach the log. */
function complaintOf(error: Error): string {
  if (!("cmd" in error)) return error.message;
  const said = error.message.replace(String(error.cmd), "").replace(/^Command failed: /, "");
  // GLib's warnings hold a pid and a time, so the log would take each for a new complaint.
  return said.replace(/^.*-WARNING \*\*: .*$/gm, "").trim() || "the program failed";
}

/** Waits until `done` is called, or for a second. */
function waitBriefly(start: (done: () => void) => void): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, END_LIMIT_MS);
    start(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
