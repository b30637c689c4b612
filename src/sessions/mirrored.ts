// A row of another machine's engine. Its evidence is the host's. Its id, number and marks are ours,
// and so is its state, which is judged here from that evidence.
import { type Conversation, heardAt, type Row } from "./row.ts";

/** The row without what only its own machine may act on: its terminal, files and commands. */
export function forExport(row: Row): Row {
  const { terminal, reopen, viewer, demo, ...surroundings } = row.surroundings;
  const { placedFor, far, ...rest } = row;
  const conversations = row.conversations.map((conversation) => {
    const { transcript, ...details } = conversation.details;
    return { ...conversation, details };
  });
  return {
    ...rest,
    surroundings,
    conversations,
    marks: row.marks.attended ? { attended: true } : {},
  };
}

/** Makes `row` say what `remoteRow` does, and keeps what the user has done about it here. */
export function copyRemoteRow(row: Row, remoteRow: Row): void {
  const { id, number, host, shown, marks, ...evidence } = forExport(remoteRow);
  const conversations = evidence.conversations.map((far) => withOwnDismissal(far, row));
  const isDismissed = row.screen?.dismissed && row.screen.at === evidence.screen?.at;
  for (const field of Object.keys(row))
    if (!OWN_FIELDS.has(field) && !(field in evidence)) Reflect.deleteProperty(row, field);
  const far = { id, state: shown.state, since: shown.since };
  Object.assign(row, evidence, { conversations, far });
  if (isDismissed && row.screen) row.screen = { ...row.screen, dismissed: true };
  if (marks.attended) row.marks.attended = true;
}

export function lastNewsAt(row: Row): number {
  return Math.max(heardAt(row), row.death?.at ?? 0, row.screen?.at ?? 0);
}

/**
 * A remote agent that nothing watches but its hooks, which skip approvals, interrupts and kills.
 */
export function hasHooksAlone({ host, far, agent }: Row): boolean {
  return host !== null && !far && agent !== "custom";
}

const OWN_FIELDS = new Set<string>(["id", "number", "host", "shown", "marks", "far"]);

function withOwnDismissal(far: Conversation, row: Row): Conversation {
  const own = row.conversations.find(({ id }) => id === far.id)?.evidence.lookedAt ?? 0;
  const lookedAt = Math.max(own, far.evidence.lookedAt);
  return { ...far, evidence: { ...far.evidence, lookedAt } };
}
