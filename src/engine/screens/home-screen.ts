import type { ScreenPatterns } from "../../agents/screen-patterns.ts";
import type { Row } from "../../sessions/row.ts";
import type { Screen } from "../../terminals/pane-text.ts";

/** Notices that the user has left a finished conversation for the agent's home screen. */
export class HomeScreens {
  /** The time of the last end that each row's pane was seen to show. */
  private readonly shownEnds = new WeakMap<Row, number>();

  /** A turn that ends behind the home screen is still unread, so only a move there counts. */
  showsMove(row: Row, { title, text }: Screen, { home }: ScreenPatterns): boolean {
    if (!home || !text) return false;
    const isHome = home.title.test(title ?? "") && text.lines.some((line) => home.line.test(line));
    if (!isHome) this.shownEnds.set(row, row.shown.since);
    return isHome && this.shownEnds.get(row) === row.shown.since;
  }
}
