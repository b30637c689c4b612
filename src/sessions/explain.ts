import type { Evidence } from "./evidence.ts";
import type { Row } from "./row.ts";
import type { Session } from "./session.ts";
import type { Ending } from "./signal.ts";

export interface Explanation {
  session: Session;
  /** The rule that decided. */
  rule: string;
  /** Newest first. */
  evidence: {
    source: string;
    at: string;
    ageMs: number;
    what: string;
    conversation: string | null;
  }[];
}

const ENDING_WORDS: Record<Ending, string> = {
  question: "a question",
  request: "a request",
  offer: "an optional offer",
  statement: "a statement",
};

type Item = readonly [source: string, at: number, what: string];

export function explain(row: Row, session: Session, now: number): Explanation {
  const items = [
    ...ofRow(row).map((item) => ({ item, conversation: null })),
    ...row.conversations.flatMap(({ id, evidence }) =>
      ofConversation(evidence).map((item) => ({ item, conversation: id })),
    ),
  ];
  const evidence = items
    .sort((a, b) => b.item[1] - a.item[1])
    .map(({ item: [source, at, what], conversation }) => ({
      source,
      at: new Date(at).toISOString(),
      ageMs: Math.max(0, Math.round(now - at)),
      what,
      conversation,
    }));
  return { session, rule: row.shown.rule, evidence };
}

function ofRow({ process, host, far, foundAt, death, leftAt, screen, marks }: Row): Item[] {
  const items: Item[] = [];
  if (process && !death)
    items.push([
      "process",
      foundAt,
      host
        ? `pid ${process.pid} on ${host}, ${far ? "checked there" : "not checked"}`
        : `pid ${process.pid} is alive`,
    ]);
  if (death)
    items.push([
      "process",
      death.at,
      `it died; its terminal ${death.terminalExists ? "still exists" : "is gone"}`,
    ]);
  if (leftAt) items.push(["process", leftAt, "it said goodbye"]);
  if (screen) items.push(["terminal", screen.at, screen.rule]);
  if (marks.seenAt) items.push(["user", marks.seenAt, "you have seen this state"]);
  return items;
}

function ofConversation({
  closed,
  reading,
  work,
  end,
  reply,
  requests,
  tasks,
  tasksAt,
  lookedAt,
  silentAt,
}: Evidence): Item[] {
  if (closed) return [[closed.source, closed.at, "the conversation ended"]];
  const items: Item[] = requests.map(({ source, at, reason, actor }) => [
    source,
    at,
    `${actor ? "a subagent's" : "a"} request is open: ${reason ?? "no reason given"}`,
  ]);
  if (reading)
    items.push([
      reading.source,
      reading.at,
      `it says ${reading.is}${reading.is === "waiting" ? `: ${reading.reason}` : ""}`,
    ]);
  if (work) items.push([work.source, work.at, "the last sign of work"]);
  if (end)
    items.push([
      end.source,
      end.at,
      `the turn ended: ${[end.outcome, end.cause, end.certainty].filter(Boolean).join(", ")}`,
    ]);
  if (reply?.ending) items.push(["reply", reply.at, `it ends on ${ENDING_WORDS[reply.ending]}`]);
  for (const { kind } of tasks) items.push(["tasks", tasksAt, `a ${kind} runs`]);
  if (lookedAt) items.push(["user", lookedAt, "you answered its request, or dismissed it"]);
  if (silentAt) items.push(["terminal", silentAt, "no output for a minute"]);
  return items;
}
