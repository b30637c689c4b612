// Made-up agents and their day, for pictures of the board.
import type { Session, Snapshot, State } from "../src/sessions/session.ts";
import type { Transition } from "../src/sessions/transition.ts";
import { formatRequest } from "../src/sessions/words.ts";

export const NOW = Date.parse("2026-03-12T15:40:00Z");
const MINUTE = 60_000;
const LABELS: Record<string, string> = {
  claude: "Claude",
  codex: "Codex",
  gemini: "Gemini",
  copilot: "Copilot",
};
const ASKED = [
  "running cargo test",
  "running cargo test",
  "running git push",
  "running npm install",
  "editing schema.sql",
];

const CAST: [name: string, agent: string, state: State, seconds: number, more: Partial<Session>][] =
  [
    [
      "shop",
      "claude",
      "blocked",
      252,
      {
        caption: "running cargo test",
        contextPercent: 62,
        costUsd: 3.18,
        changes: 7,
        collisions: [305],
      },
    ],
    [
      "billing",
      "codex",
      "blocked",
      48,
      { reason: "question", host: "devbox", branch: "invoices", contextPercent: 31 },
    ],
    [
      "search",
      "claude",
      "errored",
      95,
      {
        reason: "rate_limit",
        resetsAt: new Date(NOW + 50 * MINUTE).toISOString(),
        branch: "ranking",
        contextPercent: 88,
        costUsd: 5.4,
        queued: 2,
      },
    ],
    ["docs", "gemini", "done", 400, { branch: "api-guide", changes: 3 }],
    ["mobile", "copilot", "background", 130, { branch: "offline-mode", changes: 12 }],
    [
      "shop",
      "codex",
      "working",
      610,
      { number: 305, caption: "editing filter.rs", contextPercent: 44, collisions: [214] },
    ],
    ["infra", "opencode", "working", 35, { caption: "running terraform plan", costUsd: 0.74 }],
    [
      "website",
      "pi",
      "blocked",
      540,
      {
        needsAttention: false,
        snoozedUntil: new Date(NOW + 15 * MINUTE).toISOString(),
        costUsd: 0.31,
      },
    ],
  ];

export function scene(count = CAST.length): { snapshot: Snapshot; history: Transition[] } {
  const sessions = Array.from({ length: count }, (_, index) =>
    CAST.slice(index % CAST.length).slice(0, 1),
  )
    .flat()
    .map(sessionOf);
  const costs = sessions.flatMap(({ costUsd }) => costUsd ?? []);
  const attention = sessions.filter(({ needsAttention }) => needsAttention).length;
  const costUsd = costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : null;
  const history = sessions.flatMap(dayOf).sort((a, b) => a.at - b.at);
  const unread = sessions.filter((session) => session.unread).length;
  return {
    snapshot: {
      attention,
      unread,
      limits: [],
      sessions,
      costUsd,
      paused: false,
      pausedUntil: null,
      hostsDown: [],
    },
    history,
  };
}

function sessionOf(
  [name, agent, state, seconds, more]: (typeof CAST)[number],
  index: number,
): Session {
  const session: Session = {
    ...{
      id: `row-${index}`,
      number: 100 + ((114 + index * 263) % 900),
      name,
      agent,
      agentLabel: LABELS[agent] ?? agent,
      state,
    },
    ...{
      reason: state === "blocked" ? "permission" : null,
      since: new Date(NOW - seconds * 1000).toISOString(),
      branch: "main",
      dismissable: false,
    },
    ...{
      needsAttention: state === "blocked" || state === "errored",
      cwd: `/home/dev/${name}`,
      collisions: [],
    },
    ...{ seen: false, inferred: false, headless: false, muted: false, pinned: false },
    ...{
      sessionId: null,
      parent: null,
      snoozedUntil: null,
      host: null,
      hooksOnly: false,
      pid: null,
      title: null,
      lastReply: null,
    },
    ...{ caption: null, contextPercent: null, costUsd: null, changes: null, queued: null },
    ...{ project: name, worktree: null, where: null, resetsAt: null },
    ...{ unread: state === "done" && !more?.seen, request: null, requestText: null },
    ...more,
  };
  return { ...session, request: formatRequest(session) };
}

/** Work, a wait or a rest, and work again, up to the session's present state. The same day at every run. */
function dayOf({ id, number, agent, name, state, reason, caption, since }: Session): Transition[] {
  let rolls = 0;
  const roll = (sides: number): number =>
    Bun.hash.crc32(Bun.hash(`${id} ${rolls++}`).toString()) % sides;
  const who = { session: id, number, agent, project: name, reason: null, caption: null };
  const end = Date.parse(since);
  const day: Transition[] = [];
  for (let at = NOW - (150 + roll(240)) * MINUTE; at < end - 10 * MINUTE; ) {
    day.push({ ...who, at, state: "working" });
    at += (6 + roll(22)) * MINUTE;
    const request = ["permission", "permission", "permission", "permission", "question", "plan"][
      roll(10)
    ];
    const asked = request === "permission" ? (ASKED[roll(ASKED.length)] ?? null) : null;
    day.push(
      request
        ? { ...who, at, state: "blocked", reason: request, caption: asked }
        : { ...who, at, state: "done" },
    );
    at += request ? (20 + roll(300)) * 1000 : (8 + roll(30)) * MINUTE;
  }
  return [...day.filter(({ at }) => at < end), { ...who, at: end, state, reason, caption }];
}
