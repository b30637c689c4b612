export const MINUTE = 60_000;

/** Rows of [minute, session, state, other fields] as transitions. */
export function history(...rows) {
  return rows.map(([minute, session, state, fields]) => ({
    at: minute * MINUTE,
    session,
    number: 100 + session.length,
    agent: "claude",
    project: session,
    state,
    reason: state === "blocked" ? "permission" : null,
    caption: null,
    ...fields,
  }));
}
