import type { TitlePatterns } from "../../agents/screen-patterns.ts";
import { type Row, shownOf } from "../../sessions/row.ts";
import { REASONS } from "../../sessions/session.ts";
import type { Fact } from "../../sessions/signal.ts";

/**
 * A title follows a hook by up to 1.2 s, and by more on a busy machine. Until well after that, one
 * that has never shown the wait proves nothing.
 */
export const TITLE_LAG_MS = 4000;

/** What the title says about a request that a hook has reported. */
export function factsOfTitle(
  row: Row,
  title: string | null,
  { waiting, working, resting }: TitlePatterns,
  now: number,
): Fact[] {
  const wasConfirmed = shownOf(row)?.evidence.reading?.source === "title";
  const withdrawal: Fact[] = wasConfirmed ? [{ kind: "status", status: null }] : [];
  if (title === null) return withdrawal;
  if (waiting.test(title)) {
    const reason = REASONS.find((known) => known === row.shown.reason) ?? "permission";
    return wasConfirmed ? [] : [{ kind: "status", status: { is: "waiting", reason } }];
  }
  const isCurrent = now - row.shown.since > TITLE_LAG_MS;
  const wasAnswered = wasConfirmed || (isCurrent && (working?.test(title) || resting?.test(title)));
  return wasAnswered ? [...withdrawal, { kind: "answered" }] : [];
}
