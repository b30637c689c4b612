import type { Session, Snapshot } from "../sessions/session.ts";
import { attentionWords, placeWords, spanWords, stateWords } from "../sessions/words.ts";
import { table } from "./table.ts";

export function list(
  { attention, sessions, costUsd, paused, pausedUntil }: Snapshot,
  now: number = Date.now(),
): string {
  const pause =
    paused &&
    `notifications paused${pausedUntil ? ` for ${spanWords(Date.parse(pausedUntil) - now)}` : ""}`;
  const heading = [
    attentionWords(attention),
    costUsd !== null && `$${costUsd.toFixed(2)} in all`,
    pause,
  ]
    .filter(Boolean)
    .join(" · ");
  if (sessions.length === 0)
    return `${heading}\nNo sessions yet. \`beckon doctor\` checks the set-up, and \`beckon demo\` shows some.`;
  const rows = sessions.map((session) => [
    `${session.needsAttention ? "●" : " "} ${placeWords(session)}`,
    session.agentLabel,
    stateWords(session),
    spanWords(now - Date.parse(session.since)),
    notesOf(session, now).filter(Boolean).join(" · "),
  ]);
  return `${heading}\n${table(rows)}`;
}

function notesOf(session: Session, now: number): (string | false | null)[] {
  const { snoozedUntil, changes, contextPercent, costUsd, queued, collisions } = session;
  return [
    session.caption,
    snoozedUntil && `snoozed, ${spanWords(Date.parse(snoozedUntil) - now)} left`,
    ...(["muted", "pinned", "inferred", "headless"] as const).map((flag) => session[flag] && flag),
    session.parent && "nested",
    changes ? `${changes} changed` : null,
    contextPercent !== null && `${contextPercent}% context`,
    costUsd !== null && `$${costUsd.toFixed(2)}`,
    queued ? `${queued} queued` : null,
    collisions.length > 0 && `⚡ ${collisions.join(", ")}`,
    session.title,
    session.lastReply && `“${session.lastReply}”`,
  ];
}
