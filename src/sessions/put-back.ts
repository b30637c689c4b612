import type { Roster } from "./roster.ts";
import { type Marks, type Row, subjectOf } from "./row.ts";

/**
 * Gives a row these marks again, and lists it if it has left. If a signal has made a new row for
 * the session since, that one gets its name, mute and pin. Returns the row that is listed.
 */
export function putBack(roster: Roster, row: Row, marks: Marks): Row | undefined {
  const conversations = row.conversations.map(({ id }) => id);
  const successors = [null, ...conversations].map((id) => roster.find(subjectOf(row, id)));
  const listed = roster.withId(row.id) ?? successors.find(Boolean) ?? roster.relist(row);
  if (!listed) return undefined;
  const own = { ...row.marks, ...marks };
  const { name, muted, pin } = own;
  roster.setMarks(listed, listed === row ? own : { name, muted, pin, ...listed.marks });
  return listed;
}
