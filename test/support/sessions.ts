/** A row as the API gives it, for tests of what shows one. */
export function aSession(fields = {}) {
  const number = fields.number ?? 214;
  const state = fields.state ?? "blocked";
  const { seen, muted, snoozedUntil, headless, parent, needsAttention } = fields;
  const notUnread = { seen, muted, snoozedUntil, headless, parent, needsAttention };
  return {
    id: `row-${number}`,
    number,
    sessionId: null,
    agent: "claude",
    agentLabel: "Claude",
    name: "shop",
    project: "shop",
    cwd: "/home/dev/shop",
    state,
    reason: state === "blocked" ? "permission" : null,
    since: new Date(0).toISOString(),
    needsAttention: ["blocked", "errored", "crashed"].includes(state),
    unread: state === "done" && !Object.values(notUnread).some(Boolean),
    ...Object.fromEntries(
      ["seen", "inferred", "headless", "muted", "pinned"].map((flag) => [flag, false]),
    ),
    ...Object.fromEntries(
      "parent snoozedUntil host pid branch caption contextPercent costUsd changes queued title lastReply"
        .split(" ")
        .map((field) => [field, null]),
    ),
    ...Object.fromEntries(
      ["worktree", "where", "resetsAt", "request", "requestText"].map((field) => [field, null]),
    ),
    dismissable: true,
    collisions: [],
    ...fields,
  };
}

/** What the notification policy sees of a session. */
export function aView(session = aSession(), fields = {}) {
  const quiet = session.muted || session.snoozedUntil !== null;
  const since = Date.parse(session.since);
  return { session, since, quiet, finish: null, snoozeEndedAt: null, resetsAt: null, ...fields };
}

export function aSnapshot(sessions = [], fields = {}) {
  const attention = sessions.filter((session) => session.needsAttention).length;
  const unread = sessions.filter((session) => session.unread).length;
  return {
    attention,
    unread,
    limits: [],
    sessions,
    costUsd: null,
    paused: false,
    pausedUntil: null,
    hostsDown: [],
    ...fields,
  };
}
