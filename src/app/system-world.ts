import type { World } from "../engine/world.ts";
import { platform } from "../platform/current.ts";
import { Failure } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import { paneNames } from "../terminals/pane-names.ts";
import { readScreens } from "../terminals/screens.ts";
import { lastOutputAt } from "../terminals/terminal-output.ts";
import { readTitle } from "../terminals/title.ts";
import { watchFiles } from "../watch/files.ts";
import { connectSocket } from "../watch/socket.ts";
import { isInLineMode } from "../watch/terminal-mode.ts";
import { terminalTimes } from "../watch/terminal-times.ts";

/** The engine's world on this machine: its real processes, files and terminals. */
export async function systemWorld(given: Pick<World, "now" | "profiles" | "log">): Promise<World> {
  const table = platform.processes();
  await table.refresh();
  return {
    ...given,
    table,
    root: processRoot(),
    files: watchFiles(platform.reportsAppends),
    connect: connectSocket,
    title: (place) => readTitle(place, table),
    paneNames: paneNames(table),
    readScreens: (places) => readScreens(places, table),
    lastOutputAt,
    terminalTimes,
    isInLineMode,
  };
}

/** A value that is no pid must not widen the search to every process. */
function processRoot(): number | null {
  const given = process.env.BECKON_PROCESS_ROOT;
  if (given && !/^\d+$/.test(given))
    throw new Failure(
      `BECKON_PROCESS_ROOT is "${given}", which is no process id.`,
      "Unset it, or give a number.",
    );
  return given ? Number(given) : null;
}

export function fileEventsHealth({ files }: World): Health {
  const refused = files.refused();
  if (refused === 0) return { part: "file events", ok: true, detail: "working" };
  const remedy = "Raise fs.inotify.max_user_watches and max_user_instances, then restart Beckon.";
  return {
    part: "file events",
    ok: false,
    detail: `the system refused to watch ${refused} paths, so they are polled`,
    remedy,
  };
}
