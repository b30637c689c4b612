import { dotted, formatOwnText } from "../sessions/labels.ts";
import type { Session } from "../sessions/session.ts";
import { countsOf, type View } from "../sessions/view.ts";
import {
  displayName,
  formatActivity,
  formatAttention,
  formatPlace,
  formatReset,
  formatSpan,
  formatState,
  plain,
} from "../sessions/words.ts";
import type { Notice } from "./notice.ts";
import { type Announcement, isSummary, othersWaiting, stateOf } from "./policy.ts";

const MAX_LINES = 5;

/** `views` are all sessions, of which the title may give the icon's number. */
export function noticeOf(
  announcements: readonly Announcement[],
  views: readonly View[],
  now: number,
): Notice {
  const urgent = announcements.some(isUrgent);
  const others = othersWaiting(announcements, views).map(
    (view): Announcement => ({ view, state: stateOf(view), occasion: "new", dueAt: now }),
  );
  const title =
    others.length > 0 ? titleAmongOthers(announcements, views) : titleOf(announcements, views);
  const all = [...announcements, ...others];
  const [first, second] = all;
  if (first && !second) {
    const { session } = first.view;
    const status = dotted(titled(session), formatActivity(session), noteOf(first, now));
    return { title, body: [status, formatOwnText(session)].filter(Boolean).join("\n"), urgent };
  }
  const lines = all.slice(0, MAX_LINES).map((announcement) => {
    const { session } = announcement.view;
    const what = formatOwnText(session)
      ? whatOf(announcement)
      : ((session.request && formatActivity(session)) ?? whatOf(announcement));
    const note = noteOf(announcement, now);
    return dotted(titled(session), session.agentLabel, what, note, formatOwnText(session));
  });
  const more = all.length - lines.length;
  return { title, body: [...lines, ...(more > 0 ? [`and ${more} more`] : [])].join("\n"), urgent };
}

/** A number in a title is the icon's number. Where that would be another one, there is none. */
export function titleOf(announcements: readonly Announcement[], views: readonly View[]): string {
  const [first, second] = announcements;
  if (first && !second) return `${first.view.session.agentLabel} ${whatOf(first)}`;
  if (announcements.every(({ occasion }) => occasion === "limit reset")) return "Agents can go on";
  const { attention, unread } = countsOf(views);
  if (isSummary(announcements)) return formatAttention(attention);
  if (announcements.some(({ state }) => state !== "done")) return "Agents have stopped";
  return attention === 0 && unread > 1 ? `${unread} agents finished` : "Agents finished";
}

/** Some desktops show little but the title, so that is where the others' wait is told. */
function titleAmongOthers(announcements: readonly Announcement[], views: readonly View[]): string {
  const isInTheCount = announcements.some(({ view }) => view.session.needsAttention);
  const count = formatAttention(countsOf(views).attention);
  return dotted(!isInTheCount && titleOf(announcements, views), count);
}

/** How many sessions are announced or within the title's number, and have no line. */
export function unlistedCount(
  announcements: readonly Announcement[],
  views: readonly View[],
  lines: number,
): number {
  const others = isSummary(announcements) ? othersWaiting(announcements, views) : [];
  return announcements.length + others.length - lines;
}

/** "214, shop, needs permission". */
export function speechOf(announcements: readonly Announcement[], views: readonly View[]): string {
  const [first, second] = announcements;
  if (!first || second) return titleOf(announcements, views);
  const { session } = first.view;
  return `${session.number}, ${displayName(session)}, ${whatOf(first)}`;
}

export function whatOf({ view, state, occasion }: Announcement): string {
  if (occasion === "limit reset") return "can go on";
  return formatState({ state, reason: view.session.reason });
}

function titled(session: Session): string {
  return dotted(formatPlace(session), session.title && plain(session.title, 40));
}

function isUrgent({ view, state }: Announcement): boolean {
  return state !== "done" || !!view.finish?.asks;
}

function noteOf({ occasion, view }: Announcement, now: number): string | null {
  switch (occasion) {
    case "new":
      return formatReset(view.session, now);
    case "reminder":
      return `waiting for ${formatSpan(now - view.since)}`;
    case "snooze ended":
      return occasion;
    case "limit reset":
      return "its limit has reset";
  }
}
