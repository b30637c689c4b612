import { rowOf, situationOf } from "../../sessions/labels.ts";
import { isFolded, type Session, type Snapshot } from "../../sessions/session.ts";
import { formatState, plain } from "../../sessions/words.ts";

/** The sessions that one can go to and that match every typed word, in the list's order. */
export function choicesOf({ sessions }: Snapshot, typed: string): Session[] {
  const words = fold(typed).split(/\s+/).filter(Boolean);
  return sessions.filter((session) => {
    if (session.state === "exited" || isFolded(session)) return false;
    const searched = searchedText(session);
    return words.every((word) => searched.includes(word));
  });
}

/** One line, which begins with a mark and the session's number. */
export function lineOf(session: Session, now: number): string {
  const unreadMark = session.unread ? "✓" : " ";
  return `${session.needsAttention ? "●" : unreadMark} ${plain(rowOf(session, now), 300)}`;
}

function searchedText(session: Session): string {
  const { number, name, project, worktree, branch, where, host, agentLabel, state } = session;
  const words = [number, name, project, worktree, branch, where, host, agentLabel, state];
  return fold([...words, formatState(session), situationOf(session), session.title].join(" "));
}

function fold(text: string): string {
  return text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();
}
