import type { Session, Snapshot } from "../sessions/session.ts";
import { attentionWords, placeWords, plain, spanWords, stateWords } from "../sessions/words.ts";

/** For each session's id, the `since` of the block that was last pushed. */
export type Pushed = Record<string, string>;

/** All that leaves the machine: no path, no prompt and no reply. */
export interface Push {
  title: string;
  message: string;
  sessions: Pick<
    Session,
    "number" | "name" | "agent" | "host" | "branch" | "reason" | "caption" | "since"
  >[];
}

const QUIET_MS = 1500;
const GATHER_MS = 5000;
const MOST_LINES = 8;

/** The blocks that are worth a push once they are old enough. */
export function standingBlocks({ paused, sessions }: Snapshot): Session[] {
  return paused
    ? []
    : sessions.filter(
        (session) => session.state === "blocked" && session.needsAttention && !session.muted,
      );
}

/** What is to be pushed now, or else when to ask again. Blocks that fall due close together wait for each other. */
export function duePush(
  snapshot: Snapshot,
  pushed: Readonly<Pushed>,
  afterMs: number,
  now: number,
): { due: Session[]; askAgainAt: number | null } {
  const dueAt = (session: Session): number => Date.parse(session.since) + afterMs;
  const waiting = standingBlocks(snapshot).filter(
    (session) => pushed[session.id] !== session.since,
  );
  if (waiting.length === 0) return { due: [], askAgainAt: null };
  const latest = Math.min(...waiting.map(dueAt)) + GATHER_MS;
  const sendAt = Math.min(
    latest,
    Math.max(...waiting.map(dueAt).filter((at) => at <= latest)) + QUIET_MS,
  );
  if (now < sendAt) return { due: [], askAgainAt: sendAt };
  return { due: waiting.filter((session) => dueAt(session) <= now), askAgainAt: null };
}

/** A session keeps its mark for as long as it has a row: its block can return after a snooze or a lost link. */
export function markPushed(
  pushed: Readonly<Pushed>,
  due: readonly Session[],
  snapshot: Snapshot,
): Pushed {
  const listed = new Set(snapshot.sessions.map((session) => session.id));
  const kept = Object.entries(pushed).filter(([id]) => listed.has(id));
  return Object.fromEntries([...kept, ...due.map((session) => [session.id, session.since])]);
}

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
