import { dotted } from "../sessions/labels.ts";
import type { Session } from "../sessions/session.ts";
import type { View } from "../sessions/view.ts";
import { formatActivity, formatPlace, formatReset, formatSpan, plain } from "../sessions/words.ts";
import type { Announcement } from "./policy.ts";
import { titleOf, unlistedCount, whatOf } from "./wording.ts";

/** All that leaves the machine: no path, no prompt and no reply. */
export interface Push {
  title: string;
  message: string;
  sessions: Pick<
    Session,
    "number" | "name" | "agent" | "host" | "branch" | "state" | "reason" | "caption" | "since"
  >[];
}

/** Eight lines of 120 characters stay below the 4,096 bytes past which ntfy sends a file. */
const MOST = { lines: 8, characters: 120 };

export function composePush(
  announcements: readonly Announcement[],
  views: readonly View[],
  now: number,
): Push {
  const lines = announcements.slice(0, MOST.lines).map((announcement) => {
    const { session, since } = announcement.view;
    const line = dotted(
      // `where` can be a part of a path.
      formatPlace({ ...session, where: null }),
      announcements.length > 1 && `${session.agentLabel} ${whatOf(announcement)}`,
      formatActivity(session),
      announcement.occasion === "new" && formatReset(session, now),
      formatSpan(now - since),
    );
    return plain(line, MOST.characters);
  });
  const more = unlistedCount(announcements, views, lines.length);
  return {
    title: plain(titleOf(announcements, views)),
    message: [...lines, ...(more > 0 ? [`and ${more} more`] : [])].join("\n"),
    sessions: announcements.map(({ view }) => {
      const { number, name, agent, host, branch, state, reason, caption, since } = view.session;
      return { number, name, agent, host, branch, state, reason, caption, since };
    }),
  };
}
