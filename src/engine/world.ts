import type { Log } from "../system/log.ts";
import type { ProcessTable } from "../system/processes.ts";
import type { PaneName } from "../terminals/pane-names.ts";
import type { Screen } from "../terminals/pane-text.ts";
import type { Place } from "../terminals/place.ts";
import type { Files } from "../watch/files.ts";
import type { Link, LinkEvents } from "../watch/socket.ts";
import type { TerminalTimes } from "../watch/terminal-times.ts";

/** All that the engine takes from outside, so that a recording can take its place. */
export interface World {
  now(): number;
  table: ProcessTable;
  /** BECKON_PROCESS_ROOT. */
  root: number | null;
  files: Files;
  profiles(agent: string): readonly string[];
  connect(socketPath: string, events: LinkEvents): Link;
  title(place: Place): Promise<string | null>;
  paneNames(places: readonly Place[]): Promise<(PaneName | null)[]>;
  readScreens(places: readonly Place[]): Promise<Screen[]>;
  /** The latest time at which the terminal may have shown something, if that can be told. */
  lastOutputAt(tty: string): number | null;
  terminalTimes(tty: string): TerminalTimes | null;
  isInLineMode(tty: string): Promise<boolean>;
  log: Log;
}
