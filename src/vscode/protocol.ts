// What an editor's window and the watcher say to each other. The window holds a GET of its route
// open, on which each line is a `Request`, and POSTs a `Report` there at each change and request.

export const EDITOR_ROUTE = "/v1/editors";
export const NEXT_COMMAND = "beckon.next";
/** A hidden view that exists only while a terminal has the keyboard. */
export const KEYBOARD_VIEW = "beckon.keyboard";
/** Beside the extension's script. It holds the path of endpoint.json. */
export const SETTINGS_FILE = "beckon.json";

export type Question =
  | { do: "report" }
  /** Answered by whether a terminal has the keyboard. */
  | { do: "check-keyboard" }
  /** Answered by whether a terminal had the keyboard before. */
  | { do: "show-terminal"; pid: number }
  | { do: "show-editor" }
  /** `link` lacks the editor's scheme. Answered by whether an extension is there to take it. */
  | { do: "open"; link: string };

export type Request = (Question & { id: number }) | { do: "count"; attention: number };

export interface Report {
  /** The process that runs the window's extensions, and with them their agents. */
  extensionHost: number;
  focused: boolean;
  /** The pid of the terminal that was used last, which need not have the keyboard. */
  active: number | null;
  terminals: { pid: number; name: string }[];
  /** `name` is in the window's title. `path` is its folder or its workspace's file. */
  project: { name: string; path: string | null };
  /** Set if its terminals run on another machine. `name` is such as "ssh-remote+devbox". */
  remote: { name: string; folders: string[] } | null;
  answer?: { id: number; yes: boolean } | undefined;
}
