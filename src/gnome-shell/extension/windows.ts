import Meta from "gi://Meta";
import Shell from "gi://Shell";
import * as Main from "resource:///org/gnome/shell/ui/main.js";
import type { ShellWindow } from "../protocol.ts";

/** Beckon needs titles only to tell terminals apart. A browser's stay in the Shell. */
const TITLED_CATEGORIES = ["TerminalEmulator", "IDE"];

export function listWindows(): ShellWindow[] {
  // In the overview a window keeps its focus, yet nobody is looking at it.
  const front = Main.overview.visible ? null : global.display.focus_window;
  return ordinaryWindows().map((window) => ({
    id: String(window.get_id()),
    pid: window.get_pid(),
    title: mayShowTitle(window) ? (window.get_title() ?? "") : "",
    front: window === front,
    app: window.get_wm_class() ?? "",
  }));
}

export function activate(id: string): void {
  const window = ordinaryWindows().find((one) => String(one.get_id()) === id);
  if (window) Main.activateWindow(window);
}

/**
 * The Shell takes a click on a notification for the start of an application: it shows a busy
 * pointer, and takes the keyboard from every window. This undoes both.
 */
export function endStartup(token: string): void {
  const sequences = Shell.WindowTracker.get_default().get_startup_sequences();
  sequences.find((sequence) => sequence.get_id() === token)?.complete();
  if (!global.display.focus_window)
    global.display.focus_default_window(global.display.get_current_time_roundtrip());
}

function ordinaryWindows(): Meta.Window[] {
  return global.display
    .list_all_windows()
    .filter((window) => window.get_window_type() === Meta.WindowType.NORMAL);
}

function mayShowTitle(window: Meta.Window): boolean {
  const app = Shell.WindowTracker.get_default().get_window_app(window);
  const categories = app?.get_app_info()?.get_categories()?.split(";") ?? [];
  return TITLED_CATEGORIES.some((category) => categories.includes(category));
}
