import { attentionWords, placeWords, spanWords, stateWords } from "../sessions/words.ts";
import type { Notice } from "./notice.ts";
import type { Announcement } from "./policy.ts";

const MOST_LINES = 5;

export function noticeOf(announcements: readonly Announcement[], now: number): Notice {
  const waiting = announcements.filter(({ state }) => state !== "done").length;
  const urgent = waiting > 0;
  const [first, second] = announcements;
  if (first && !second) {
    const { session } = first.view;
    return {
      title: `${session.agentLabel} ${whatOf(first)}`,
      body: line(placeWords(session), session.caption, noteOf(first, now)),
      urgent,
    };
  }
  const lines = announcements
    .slice(0, MOST_LINES)
    .map((each) =>
      line(
        placeWords(each.view.session),
        each.view.session.agentLabel,
        whatOf(each),
        noteOf(each, now),
      ),
    );
  if (announcements.length > MOST_LINES)
    lines.push(`and ${announcements.length - MOST_LINES} more`);
  return {
    title: urgent ? attentionWords(waiting) : `${announcements.length} agents finished`,
    body: lines.join("\n"),
    urgent,
  };
}

/** "214, shop, needs permission". */
export function speechOf(announcements: readonly Announcement[], now: number): string {
  const [first, second] = announcements;
  return first && !second
    ? `${first.view.session.number}, ${first.view.session.name}, ${whatOf(first)}`
    : noticeOf(announcements, now).title;
}

function whatOf({ view, state }: Announcement): string {
  return stateWords({ state, reason: view.session.reason });
}

function noteOf({ occasion, view }: Announcement, now: number): string | null {
  if (occasion === "new") return null;
  return occasion === "reminder" ? `waiting for ${spanWords(now - view.since)}` : occasion;
}

function line(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join(" · ");
}
