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
import { Probe } from "./probe.ts";
import { itemsOf } from "./programs.ts";
import { OPTIONS, readFormats, withMarks, withoutMarks } from "./tmux-formats.ts";

export interface Mark {
  place: Place;
  mark: keyof typeof SIGNS | null;
}

export interface TmuxMarks {
  /** Takes every local session, and the numbers that wait and that are unread. */
  show(marks: readonly Mark[], waiting: number, unread?: number): void;
  /** Leaves tmux as the user had it, also after a Beckon that was killed. */
  clear(): Promise<void>;
}

type Counts = Record<"waiting" | "unread", number>;

/** A server, and the sign for each of its panes that has one. */
interface Wanted {
  server: TmuxServer;
  signs: Map<string, string>;
}

/** A window bears the first of these that one of its panes has. */
const SIGNS = { waiting: "?", unread: "+", working: "~" };
const NO_COUNTS: Counts = { waiting: 0, unread: 0 };
// tmux takes about 16 KB of commands in one call.
const MAX_COMMANDS = 100;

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

  async function apply(marks: readonly Mark[], counts: Counts): Promise<void> {
    const wanted = await signsByServer(marks, new Probe(table));
    const servers = wanted.map(({ server }) => server);
    const left = marked.filter(({ socket }) => !servers.some((server) => server.socket === socket));
    // Written first, so that a kill in the middle leaves a record of every server touched.
    remember([...servers, ...left]);
    for (const { server, signs } of wanted) await update(server, signs, counts, withMarks);
    for (const server of left) await update(server, new Map(), NO_COUNTS, withoutMarks);
    remember(servers);
  }

  function request(marks: readonly Mark[], counts: Counts): Promise<void> {
    const key = JSON.stringify([
      counts,
      marks.map(({ place, mark }) => [place.pid, place.tty, place.env.TMUX_PANE, mark]),
    ]);
    const isRepeat = key === latest;
    latest = key;
    // Of the requests that pile up behind a slow tmux, only the newest is carried out.
    return queue(() => (!isRepeat && key === latest ? apply(marks, counts) : undefined)).catch(
      (error) => log(`tmux marks: ${stackOf(error)}`),
    );
  }

  return {
    show: (marks, waiting, unread = 0) => void request(marks, { waiting, unread }),
    clear: () => request([], NO_COUNTS),
  };
}

async function signsByServer(marks: readonly Mark[], probe: Probe): Promise<Wanted[]> {
  const wanted = new Map<string, Wanted>();
  for (const { place, mark } of marks) {
    const { multiplexer, clues } = await locate(place, probe);
    if (multiplexer !== tmux) continue;
    const server = serverOf(clues, probe);
    const [pane] = panesOf(clues, await stateOf(server, probe));
    if (!pane) continue;
    const entry = wanted.get(server.socket) ?? { server, signs: new Map() };
    wanted.set(server.socket, entry);
    for (const id of [pane.id, pane.window]) {
      const held = [entry.signs.get(id), mark && SIGNS[mark]];
      const sign = Object.values(SIGNS).find((one) => held.includes(one));
      if (sign) entry.signs.set(id, sign);
    }
  }
  return [...wanted.values()];
}

/**
 * Compares with what the server holds, not with what was sent. That also fixes a reloaded tmux.conf
 * and a killed Beckon's marks.
 */
async function update(
  server: TmuxServer,
  signs: ReadonlyMap<string, string>,
  counts: Counts,
  reformat: typeof withMarks,
): Promise<void> {
  const format = [
    `#{pane_id} #{${OPTIONS.pane}}`,
    `#{window_id} #{${OPTIONS.window}}`,
    `waiting #{${OPTIONS.waiting}}`,
    `unread #{${OPTIONS.unread}}`,
  ].join("\n");
  const [formats, listed] = await Promise.all([
    readFormats(server),
    tmuxRun(server, [["list-panes", "-a", "-F", format]]),
  ]);
  if (!formats || !listed) return;
  const changes = [...new Set(listed.trimEnd().split("\n"))].flatMap((line) => {
    const [id = "", shown = ""] = line.split(" ");
    const value = isCount(id) ? `${counts[id] || ""}` : (signs.get(id) ?? "");
    if (value === shown) return [];
    const option = optionFor(id);
    return [value ? ["set-option", "-q", ...option, value] : ["set-option", "-qu", ...option]];
  });
  const commands = [...changes, ...reformat(formats)];
  for (let at = 0; at < commands.length; at += MAX_COMMANDS)
    await tmuxRun(server, commands.slice(at, at + MAX_COMMANDS));
}

function isCount(id: string): id is keyof Counts {
  return id in NO_COUNTS;
}

function optionFor(id: string): string[] {
  if (isCount(id)) return ["-g", OPTIONS[id]];
  return id.startsWith("%") ? ["-p", "-t", id, OPTIONS.pane] : ["-w", "-t", id, OPTIONS.window];
}
