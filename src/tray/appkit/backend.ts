// The macOS menu-bar item, which a second process of Beckon's own program draws through AppKit.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as z from "zod/mini";
import { png } from "../../../icons/images.json";
import { endFrontReports, noteFrontChange } from "../../platform/macos/front-app.ts";
import { plain } from "../../sessions/words.ts";
import { Backoff } from "../../system/backoff.ts";
import { parseJson } from "../../system/encoding.ts";
import { selfCommand } from "../../system/self.ts";
import type { Backend, BackendOptions } from "../backend.ts";
import type { Face } from "../face.ts";
import { type Entry, isEnabled } from "../menu-entry.ts";
import type { MenuCommand } from "../view.ts";
import { COVERED, Cover, isFirstCover } from "./cover.ts";
import { hotKey } from "./hot-key.ts";
import { type ItemFace, type Line, MENU_BAR_ARGUMENT, type Update } from "./protocol.ts";

/** Generous, since a Mac is busy at login. */
const READY_LIMIT_MS = 15_000;
const EXIT_LIMIT_MS = 1000;
/** The pause after each failure in a row. After the last, the fallback keeps the icon. */
const RETRY_MS = [250, 2000, 15_000, 60_000];
const NEVER = Number.POSITIVE_INFINITY;
const STEADY_MS = 60_000;

const SHOWN =
  "shown in the menu bar through AppKit " +
  "(if it is hidden, allow it in System Settings, under Menu Bar)";
const REMEDY = "Restart Beckon. Meanwhile use `beckon open` or `beckon status --format swiftbar`.";

const reportSchema = z.union([
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("key-pressed") }),
  z.object({ type: z.literal("key-answered"), status: z.number() }),
  z.object({ type: z.literal("front-changed") }),
  z.object({ type: z.literal("covered"), isCovered: z.boolean() }),
  // The process only hands back a command that it was given.
  z.object({ type: z.literal("clicked"), command: z.custom<MenuCommand>(Boolean) }),
]);

export function startAppKit(options: BackendOptions, command: string[] = selfCommand()): Backend {
  const { home, onCommand, onStatus, advise, useFallback } = options;
  let shown: Update = { face: itemFaceOf(options.face), menu: options.menu.map(lineOf) };
  let child: ChildProcessWithoutNullStreams | undefined;
  let closed: Promise<void> = Promise.resolve();
  let retry: Timer | undefined;
  const backoff = new Backoff((failures) => RETRY_MS[failures] ?? NEVER, STEADY_MS);
  let stopped = false;
  const cover = new Cover((staysCovered) => {
    onStatus({ ok: true, unproven: staysCovered, detail: staysCovered ? COVERED : SHOWN });
    if (staysCovered && isFirstCover(home)) advise?.(COVERED);
  });

  function start(): void {
    backoff.started();
    const [program = "", ...args] = command;
    // Detached, so that Ctrl+C reaches only the watcher, which then closes this one's input.
    const started = spawn(program, [...args, MENU_BAR_ARGUMENT], { cwd: home, detached: true });
    let complaint = "";
    const slow = setTimeout(() => {
      complaint = "it did not answer";
      started.kill("SIGKILL");
    }, READY_LIMIT_MS);

    createInterface(started.stdout).on("line", (line) => {
      const report = reportSchema.safeParse(parseJson(line)).data;
      if (!report || stopped) return;
      if (report.type === "clicked") return onCommand(report.command);
      if (report.type === "covered") return cover.set(report.isCovered);
      if (report.type === "key-pressed") return void hotKey.emit("pressed");
      if (report.type === "key-answered") return void hotKey.emit("answered", report.status);
      noteFrontChange();
      if (report.type === "front-changed") return;
      clearTimeout(slow);
      onStatus({ ok: true, detail: SHOWN });
      useFallback?.(false);
    });
    createInterface(started.stderr).on("line", (line) => {
      complaint = plain(line, 200) || complaint;
    });
    started.on("error", (error) => {
      complaint = error.message;
    });
    // A write fails when the process has ended, which "close" reports.
    started.stdin.on("error", () => {});
    closed = new Promise((resolve) => {
      started.once("close", (code, signal) => {
        clearTimeout(slow);
        child = undefined;
        endFrontReports();
        cover.set(false);
        const ending = `it ended with ${signal ?? `code ${code}`}`;
        if (!stopped) onFailure(complaint ? `${ending}: ${complaint}` : ending);
        resolve();
      });
    });
    child = started;
    write(shown);
    if (hotKey.wanted) writeKey();
  }

  function writeKey(): void {
    write({ key: hotKey.wanted });
  }

  /** A new process starts only after the old has ended: macOS blocks an item that two claim. */
  function onFailure(cause: string): void {
    onStatus({ ok: false, detail: `The menu-bar item is not running (${cause})`, remedy: REMEDY });
    const pauseMs = backoff.failed();
    if (backoff.failures > 1) useFallback?.(true);
    if (pauseMs !== NEVER) retry = setTimeout(start, pauseMs).unref();
  }

  function write(update: Update): void {
    child?.stdin.write(`${JSON.stringify(update)}\n`);
  }

  function change(update: Update): void {
    const next = { ...shown, ...update };
    if (!Bun.deepEquals(next, shown)) write(update);
    shown = next;
  }

  start();
  hotKey.on("changed", writeKey);
  return {
    setFace: (face) => change({ face: itemFaceOf(face) }),
    setMenu: (menu) => change({ menu: menu.map(lineOf) }),
    async stop() {
      stopped = true;
      hotKey.off("changed", writeKey);
      clearTimeout(retry);
      child?.stdin.end();
      const late = setTimeout(() => child?.kill("SIGKILL"), EXIT_LIMIT_MS);
      await closed;
      clearTimeout(late);
    },
  };
}

/** A template has no colour, so a numbered tile would be a blank square. The count is text. */
function itemFaceOf({ icon, count = 0, tooltip, details }: Face): ItemFace {
  return {
    picture: png[count > 0 ? "working" : icon],
    title: count > 0 ? `${count}` : "",
    tooltip: [tooltip, details].filter(Boolean).join("\n"),
  };
}

function lineOf(entry: Entry): Line {
  const { key, label, checked = false, dot, command, children } = entry;
  const enabled = isEnabled(entry);
  return { key, label, enabled, checked, dot, command, children: children?.map(lineOf) };
}
