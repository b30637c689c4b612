import { type TmuxServer, tmuxRun } from "./multiplexers/tmux-server.ts";

/** The user options that hold the marks. A pane inherits its window's, so the names differ. */
export const OPTIONS = {
  pane: "@beckon_pane",
  window: "@beckon_window",
  waiting: "@beckon_waiting",
  unread: "@beckon_unread",
} as const;

const SAVED_LENGTH = "@beckon_saved_length";
const MORE_LENGTH = 24;
const WINDOW_MARK = "#{?@beckon_window,#{@beckon_window},}";
const WAITING_COUNT = "#{?@beckon_waiting,#[reverse] #{@beckon_waiting} waiting #[noreverse] ,}";
const UNREAD_COUNT = "#{?@beckon_unread,#{@beckon_unread} finished ,}";

// A border takes the style of the pane above it or to its left. So each waiting pane that is not
// the active one gives its top left corner, and a pane is tinted if that corner is its own, or lies
// just below it or just to its right. Where borders bear labels, each pane has a border of its own,
// and only that is tinted.
const WAITING_CORNERS =
  "#{P:#{?pane_active,,#{?#{==:#{@beckon_pane},?},<#{pane_left}x#{pane_top}>,}}}";
const NEXT_CORNERS = "|#{pane_left}x#{e|+:#{pane_bottom},2}|#{e|+:#{pane_right},2}x#{pane_top}";
const NEAR_CORNERS = `<(#{pane_left}x#{pane_top}#{?#{==:#{pane-border-status},off},${NEXT_CORNERS},})>`;

/** Each is fixed text that draws nothing while the options are unset, and is easily taken out. */
const ADDITIONS = [
  { option: "window-status-format", before: WINDOW_MARK, after: "" },
  { option: "window-status-current-format", before: WINDOW_MARK, after: "" },
  { option: "status-right", before: WAITING_COUNT + UNREAD_COUNT, after: "" },
  { option: "pane-border-format", before: "#{?@beckon_pane,#{@beckon_pane} ,}", after: "" },
  // Last, because tmux before 3.2 refuses a format in a style and skips what follows.
  {
    option: "pane-border-style",
    before: "",
    after: `#{?#{m/r:${NEAR_CORNERS},${WAITING_CORNERS}},#,fg=yellow,}`,
  },
];

/** The values of the global options that the marks touch; null if the server does not answer. */
export async function readFormats(server: TmuxServer): Promise<Map<string, string> | null> {
  const names = [...ADDITIONS.map(({ option }) => option), "status-right-length", SAVED_LENGTH];
  // A format may hold line breaks, so a line that no format has ends each value.
  const end = crypto.randomUUID();
  const shown = await tmuxRun(
    server,
    names.flatMap((name) => [
      ["show-options", "-gqv", name],
      ["display-message", "-p", end],
    ]),
  );
  const values = shown?.split(`${end}\n`);
  return values
    ? new Map(names.map((name, index) => [name, values[index]?.replace(/\n$/, "") ?? ""]))
    : null;
}

/** The commands that add the marks. A format that names an option of Beckon's is left alone. */
export function withMarks(formats: ReadonlyMap<string, string>): string[][] {
  const length = formats.get("status-right-length") ?? "";
  // A length of 0 is no limit.
  const hasRoom = formats.get(SAVED_LENGTH) || length === "0";
  const room = hasRoom
    ? []
    : [set(SAVED_LENGTH, length), set("status-right-length", roomier(length))];
  const added = ADDITIONS.flatMap(({ option, before, after }) => {
    const value = formats.get(option) ?? "";
    return value.includes("@beckon_") ? [] : [set(option, before + value + after)];
  });
  return [...room, ...added];
}

/** The commands that take the additions out, and keep whatever the user has changed meanwhile. */
export function withoutMarks(formats: ReadonlyMap<string, string>): string[][] {
  const saved = formats.get(SAVED_LENGTH);
  const isStillOurs = saved && formats.get("status-right-length") === roomier(saved);
  const length = isStillOurs ? [set("status-right-length", saved)] : [];
  const removed = ADDITIONS.flatMap(({ option, before, after }) => {
    const value = formats.get(option) ?? "";
    const added = before + after;
    return value.includes(added) ? [set(option, value.replace(added, ""))] : [];
  });
  return [...length, ["set-option", "-gqu", SAVED_LENGTH], ...removed];
}

function roomier(length: string): string {
  return `${Number(length) + MORE_LENGTH}`;
}

function set(option: string, value: string): string[] {
  return ["set-option", "-g", option, value];
}
