export interface Wanted {
  event: string;
  command: string;
}

/** One of Beckon's hooks as it stands in a file. */
export interface Entry extends Wanted {
  /** Its place in the event's list, and in that item's own list. */
  group: number;
  index: number;
  handler: Record<string, unknown>;
}

/** Whether a command is one of the hooks that an editor works on. */
export type IsOurs = (command: unknown) => boolean;

/**
 * Edits the text of one file format. `at` is an index into the result of `find`. Each method throws
 * Failure for a file that it cannot read.
 */
export interface Editor {
  find(text: string): Entry[];
  add(text: string, wanted: readonly Wanted[]): string;
  update(text: string, at: number, wanted: Wanted): string;
  remove(text: string, at: number): string;
}
