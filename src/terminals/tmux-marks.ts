import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { beckonPaths } from "../platform/paths.ts";
import { stackOf } from "../system/errors.ts";
import { readText, writePrivate } from "../system/files.ts";
import type { Log } from "../system/log.ts";
import type { ProcessTable } from "../system/processes.ts";
import { newQueue } from "../system/queue.ts";
import { locate } from "./locate.ts";
import { tmux } from "./multiplexers/tmux.ts";
import {
  panesOf,
  serverOf,
  stateOf,
  type TmuxServer,
  tmuxRun,
} from "./multiplexers/tmux-server.ts";
import type { Place } from "./place.ts";
import { itemsOf } from "./programs.ts";
import { Survey } from "./survey.ts";
import { OPTIONS, readFormats, withMarks, withoutMarks } from "./tmux-formats.ts";

export interface Mark {
  place: Place;
  mark: "waiting" | "working" | null;
}

export interface TmuxMarks {
  /** Takes every local session, and the number that wait. */
  show(marks: readonly Mark[], waiting: number): void;
  /** Leaves tmux as the user had it, also after a Beckon that was killed. */
  clear(): Promise<void>;
}

/** A server, and the sign for each of its panes that has one. */
interface Wanted {
  server: TmuxServer;
  signs: Map<string, string>;
}

const SIGNS = { waiting: "?", working: "~" };
// tmux takes about 16 KB of commands in one call.
const MOST_COMMANDS = 100;

const StoredServer = z.object({ program: z.string(), socket: z.string() });

export function tmuxMarks(table: ProcessTable, log: Log): TmuxMarks {
  const record = join(beckonPaths().home, "tmux-marks.json");
  let marked: TmuxServer[] = itemsOf(StoredServer, readText(record));
  let latest: string | null = null;
  const queue = newQueue();

  function remember(servers: TmuxServer[]): void {
    if (JSON.stringify(servers) === JSON.stringify(marked)) return;
    marked = servers;
    if (servers.length > 0) writePrivate(record, JSON.stringify(servers));
    else rmSync(record, { force: true });
  }

  async function apply(marks: readonly Mark[], waiting: number): Promise<void> {
    const wanted = await signsByServer(marks, new Survey(table));
    const servers = wanted.map(({ server }) => server);
    const left = marked.filter(({ socket }) => !servers.some((server) => server.socket === socket));
    // Written first, so that a kill in the middle leaves a record of every server touched.
    remember([...servers, ...left]);
    for (const { server, signs } of wanted) await update(server, signs, waiting, withMarks);
    for (const server of left) await update(server, new Map(), 0, withoutMarks);
    remember(servers);
  }

  function request(marks: readonly Mark[], waiting: number): Promise<void> {
    const key = JSON.stringify([
      waiting,
      marks.map(({ place, mark }) => [place.pid, place.tty, place.env.TMUX_PANE, mark]),
    ]);
    const isRepeat = key === latest;
    latest = key;
    // Of the requests that pile up behind a slow tmux, only the newest is carried out.
    return queue(() => (!isRepeat && key === latest ? apply(marks, waiting) : undefined)).catch(
      (error) => log(`tmux marks: ${stackOf(error)}`),
    );
  }

  return { show: (marks, waiting) => void request(marks, waiting), clear: () => request([], 0) };
}

async function signsByServer(marks: readonly Mark[], survey: Survey): Promise<Wanted[]> {
  const wanted = new Map<string, Wanted>();
  for (const { place, mark } of marks) {
    const { multiplexer, clues } = await locate(place, survey);
    if (multiplexer !== tmux) continue;
    const server = serverOf(clues, survey);
    const [pane] = panesOf(clues, await stateOf(server, survey));
    if (!pane) continue;
    const entry = wanted.get(server.socket) ?? { server, signs: new Map() };
    wanted.set(server.socket, entry);
    for (const id of [pane.id, pane.window])
      if (mark && entry.signs.get(id) !== SIGNS.waiting) entry.signs.set(id, SIGNS[mark]);
  }
  return [...wanted.values()];
}

/**
 * Compares with what the server holds, not with what was sent. That also mends a reloaded tmux.conf
 * and a killed Beckon's marks.
 */
async function update(
  server: TmuxServer,
  signs: ReadonlyMap<string, string>,
  waiting: number,
  reformat: typeof withMarks,
): Promise<void> {
  const format = [
    `#{pane_id} #{${OPTIONS.pane}}`,
    `#{window_id} #{${OPTIONS.window}}`,
    `all #{${OPTIONS.waiting}}`,
  ].join("\n");
  const [formats, listed] = await Promise.all([
    readFormats(server),
    tmuxRun(server, [["list-panes", "-a", "-F", format]]),
  ]);
  if (!formats || !listed) return;
  const changes = [...new Set(listed.trimEnd().split("\n"))].flatMap((line) => {
    const [id = "", shown = ""] = line.split(" ");
    const value = id === "all" ? `${waiting || ""}` : (signs.get(id) ?? "");
    if (value === shown) return [];
    const option = optionFor(id);
    return [value ? ["set-option", "-q", ...option, value] : ["set-option", "-qu", ...option]];
  });
  const commands = [...changes, ...reformat(formats)];
  for (let at = 0; at < commands.length; at += MOST_COMMANDS)
    await tmuxRun(server, commands.slice(at, at + MOST_COMMANDS));
}

function optionFor(id: string): string[] {
  if (id === "all") return ["-g", OPTIONS.waiting];
  return id.startsWith("%") ? ["-p", "-t", id, OPTIONS.pane] : ["-w", "-t", id, OPTIONS.window];
}
