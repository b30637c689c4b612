import { existsSync } from "node:fs";
import { type FSWatcher, watch } from "chokidar";

export interface Watch {
  close(): void;
}

/** Tells when a file, or a folder's direct content, may have changed. It need not exist yet. */
export interface Files {
  watch(path: string, onChange: () => void): Watch;
  /** Checks the paths that no event can be expected for; with `all`, every one. */
  poll(all: boolean): void;
  /** How many paths exist and have to be polled, since the system refused to watch them. */
  refused(): number;
}

interface Entry {
  path: string;
  onChange(): void;
  watcher: FSWatcher | null;
  refused: boolean;
  /** How many polls in a row have found no file. */
  misses: number;
}

/** After a minute of polls, a missing path is looked for only at every fourth. */
const LONG_MISSING = { polls: 120, lookEvery: 4 };

/**
 * Two writes can share a modification time, and after a read between them chokidar takes the second
 * for a mere access. So the last event of a burst is told once more after this long.
 */
const SECOND_LOOK_MS = 100;

/** Each path gets its own watcher, so that the cost does not grow with the old files beside it. */
export function watchFiles(reportsAppends = true, start: typeof watch = watch): Files {
  const entries = new Set<Entry>();
  /** Those with no watcher. */
  const unwatched = new Set<Entry>();

  function detach(entry: Entry): void {
    void entry.watcher?.close().catch(() => {});
    entry.watcher = null;
    if (entries.has(entry)) unwatched.add(entry);
    else unwatched.delete(entry);
  }

  function attach(entry: Entry): void {
    const tell = (): void => {
      if (entries.has(entry)) entry.onChange();
    };
    let secondLook: ReturnType<typeof setTimeout> | undefined;
    const refuse = (): void => {
      entry.refused = true;
      detach(entry);
    };
    unwatched.delete(entry);
    entry.misses = 0;
    try {
      entry.watcher = start(entry.path, { ignoreInitial: true, depth: 0, atomic: false })
        .on("ready", tell)
        .on("error", refuse)
        .on("all", (event, path) => {
          if (path === entry.path && event.startsWith("unlink")) detach(entry);
          clearTimeout(secondLook);
          secondLook = setTimeout(tell, SECOND_LOOK_MS).unref();
          tell();
        });
    } catch {
      refuse();
    }
  }

  return {
    watch(path, onChange) {
      const entry: Entry = { path, onChange, watcher: null, refused: false, misses: 0 };
      entries.add(entry);
      if (existsSync(path)) attach(entry);
      else unwatched.add(entry);
      return {
        close() {
          entries.delete(entry);
          detach(entry);
        },
      };
    },
    poll(all) {
      for (const entry of all || !reportsAppends ? entries : unwatched) {
        if (entry.watcher || entry.refused) entry.onChange();
        else if ((all || isWorthLooking(entry)) && existsSync(entry.path)) attach(entry);
      }
    },
    refused: () => [...entries].filter((entry) => entry.refused).length,
  };
}

/** Most missing paths are those of agents that the user does not have. */
function isWorthLooking(entry: Entry): boolean {
  entry.misses++;
  return entry.misses <= LONG_MISSING.polls || entry.misses % LONG_MISSING.lookEvery === 0;
}
