import { styleText } from "node:util";
import type { Session, Snapshot } from "../../sessions/session.ts";
import { formatHeader, plain } from "../../sessions/words.ts";
import { lineOf } from "./choices.ts";

export interface Frame {
  snapshot: Snapshot;
  typed: string;
  choices: readonly Session[];
  selected: Session | undefined;
  preview: readonly string[];
}

const KEYS = "type to filter · ↑↓ · Enter goes there · Esc";
/** In a lower terminal, the list gets all the room. */
const LEAST_ROWS_FOR_PREVIEW = 12;

/** The picker's whole screen: the filter, the list, and the end of the selected session's pane. */
export function draw(frame: Frame, columns: number, rows: number): string {
  const { snapshot, typed, choices, selected, preview } = frame;
  const cut = (line: string) => Bun.sliceAnsi(line, 0, columns - 1);
  const room = rows - 2;
  const showsPreview = rows >= LEAST_ROWS_FOR_PREVIEW;
  const listRows = showsPreview
    ? Math.min(Math.max(choices.length, 1), Math.floor(room / 2))
    : room;
  const selectedAt = selected ? choices.indexOf(selected) : 0;
  const first = Math.max(
    0,
    Math.min(selectedAt - Math.floor(listRows / 2), choices.length - listRows),
  );
  const now = Date.now();
  const list = choices
    .slice(first, first + listRows)
    .map((session) =>
      session === selected
        ? styleText("inverse", cut(`> ${lineOf(session, now)}`))
        : cut(`  ${lineOf(session, now)}`),
    );
  const position = choices.length > listRows ? ` · ${selectedAt + 1} of ${choices.length}` : "";
  const lines = [
    cut(`Go to: ${plain(typed)}${styleText("inverse", " ")}`),
    styleText("dim", cut(`${formatHeader(snapshot)}${position} · ${KEYS}`)),
    ...(list.length > 0 ? list : [typed ? "  No session matches." : "  No sessions yet."]),
  ];
  if (showsPreview && preview.length > 0) {
    const previewRows = rows - lines.length - 1;
    lines.push(styleText("dim", "─".repeat(columns - 1)), ...preview.slice(-previewRows).map(cut));
  }
  return lines.join("\n");
}
