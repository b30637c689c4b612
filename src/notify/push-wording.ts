import type { Session } from "../sessions/session.ts";
import { attentionWords, placeWords, plain, spanWords, stateWords } from "../sessions/words.ts";

/** All that leaves the machine: no path, no prompt and no reply. */
export interface Push {
  title: string;
  message: string;
  sessions: Pick<
    Session,
    "number" | "name" | "agent" | "host" | "branch" | "reason" | "caption" | "since"
  >[];
}

const MOST_LINES = 8;

export function composePush(sessions: readonly Session[], now: number): Push {
  const only = sessions.length === 1 ? sessions[0] : undefined;
  const request = (session: Session): string =>
    plain(`${session.agentLabel} ${stateWords(session)}`);
  const lines = sessions.slice(0, MOST_LINES).map((session) => {
    const parts = [
      placeWords(session),
      !only && request(session),
      session.caption,
      spanWords(now - Date.parse(session.since)),
    ];
    // Eight such lines stay below the 4,096 bytes past which ntfy makes a message an attachment.
    return plain(parts.filter(Boolean).join(" · "), 120);
  });
  if (sessions.length > MOST_LINES) lines.push(`and ${sessions.length - MOST_LINES} more`);
  return {
    title: only ? request(only) : attentionWords(sessions.length),
    message: lines.join("\n"),
    sessions: sessions.map(({ number, name, agent, host, branch, reason, caption, since }) => {
      return { number, name, agent, host, branch, reason, caption, since };
    }),
  };
}
