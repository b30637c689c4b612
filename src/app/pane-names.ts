import type { Engine } from "../engine/engine.ts";
import { placeOf } from "../engine/place.ts";
import type { Row } from "../sessions/row.ts";
import { plain } from "../sessions/words.ts";
import { mayBeNamed } from "../terminals/pane-names.ts";

/** Neither tmux nor an editor tells of a new name, so they are asked this often. */
const RENAME_CHECK_MS = 15_000;

/** Keeps the rows' window names and pane numbers up to date. */
export class PaneNames {
  /** The rows that own a pane, each with what has put it there. */
  private readonly placed = new Map<Row, string>();
  private hasMoves = false;
  private askedAt = 0;
  private asking = false;

  constructor(private readonly engine: Engine) {}

  changed(row: Row): void {
    if (!ownsNamedPane(row)) {
      this.removed(row);
      return;
    }
    const placement = `${row.placedFor} ${row.surroundings.viewer?.pid}`;
    this.hasMoves ||= placement !== this.placed.get(row);
    this.placed.set(row, placement);
  }

  removed(row: Row): void {
    if (this.placed.delete(row)) this.hasMoves = true;
  }

  /** For once a second. A new or ended row changes who is alone, so then it asks at once. */
  async poll(): Promise<void> {
    const { engine } = this;
    if (this.asking || this.placed.size === 0) return;
    const isRecent = Math.abs(engine.world.now() - this.askedAt) < RENAME_CHECK_MS;
    if (isRecent && !this.hasMoves) return;
    const rows = [...this.placed.keys()];
    this.hasMoves = false;
    this.askedAt = engine.world.now();
    this.asking = true;
    const names = await engine.world
      .paneNames(rows.flatMap((row) => placeOf(row) ?? []))
      .finally(() => {
        this.asking = false;
      });
    for (const [index, row] of rows.entries()) {
      const name = names[index];
      if (!name) continue;
      const pane = plain(name.pane, 40);
      const windowName = plain(name.windowName ?? "") || null;
      const isNews =
        pane !== row.surroundings.pane || windowName !== (row.surroundings.windowName ?? null);
      if (isNews)
        engine.tell(row, "terminal", [{ kind: "placed", surroundings: { pane, windowName } }]);
    }
  }
}

function ownsNamedPane(row: Row): boolean {
  const { terminal, headless, parent } = row.surroundings;
  const isThere = row.shown.state !== "exited" && !headless && !parent;
  return isThere && mayBeNamed(terminal?.env ?? {}) && placeOf(row) !== null;
}
