import type { Session } from "./session.ts";
import { displayName } from "./words.ts";

/**
 * The sessions that a name typed by the user may mean. More than one means it is ambiguous. A whole
 * name wins over a whole folder or branch, and those win over a part.
 */
export function sessionsNamed(sessions: readonly Session[], typed: string): Session[] {
  const wanted = fold(typed.trim());
  const isWhole = (text: string | null): boolean => text !== null && fold(text) === wanted;
  // The number of a session that has left must not find another by the digits in its branch.
  const mayBePart = !/^(\d{3})?$/.test(wanted);
  const isPart = (text: string | null): boolean => mayBePart && fold(text ?? "").includes(wanted);
  const ways: ((session: Session) => boolean)[] = [
    (session) => [session.name, displayName(session)].some(isWhole),
    (session) => [folderOf(session), session.branch].some(isWhole),
    (session) => [displayName(session), session.branch].some(isPart),
    (session) => [folderOf(session), session.project].some(isPart),
  ];
  const matches = ways.map((way) => sessions.filter(way)).find(({ length }) => length > 0) ?? [];
  const interactive = matches.filter(isInteractive);
  return interactive.length > 0 ? interactive : matches;
}

function folderOf({ cwd }: Session): string | null {
  return cwd?.split(/[\\/]/).findLast(Boolean) ?? null;
}

/** A live agent that the user started, which is far more likely to be meant than its helpers. */
function isInteractive({ state, headless, parent }: Session): boolean {
  return state !== "exited" && !headless && parent === null;
}

function fold(text: string): string {
  return text.normalize().toLowerCase();
}
