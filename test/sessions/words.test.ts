// Ordinary situations side by side, as the menu says them. Read a new one aloud.
import { expect, it } from "vitest";
import { list } from "../../src/cli/list.ts";
import { lineOf } from "../../src/cli/pick/choices.ts";
import { noticeOf } from "../../src/notify/wording.ts";
import { shortRowOf, situationOf, untilTimeChanges } from "../../src/sessions/labels.ts";
import { formatRequest } from "../../src/sessions/words.ts";
import { aSession, aSnapshot, aView } from "../support/sessions.ts";

const MINUTE = 60_000;
const NOW = 4 * MINUTE;
const later = (minutes) => new Date(NOW + minutes * MINUTE).toISOString();

function sessionWith(fields) {
  const session = aSession(fields);
  return { ...session, request: formatRequest(session) };
}

// biome-ignore format: a table
const SITUATIONS = [
  ["shop/cart · allow cargo test? · 4m",               { name: "cart", worktree: "cart", caption: "running cargo test" }],
  ["shop · allow an npm script? · 4m",                 { caption: "running npm run" }],
  ["shop · allow editing cart.ts? · 4m",               { caption: "editing cart.ts" }],
  ["shop · allow using an MCP tool? · now",            { caption: "using an MCP tool", since: later(0) }],
  ["shop@devbox · allow git push? · 4m",               { caption: "running git push", host: "devbox" }],
  ["shop · needs permission · 2h 5m",                  { since: later(-125) }],
  ["shop · has a question · 4m",                       { reason: "question", caption: "using AskUser" }],
  ["shop · has a plan to review · 4m",                 { reason: "plan" }],
  ["shop · needs a choice · 4m",                       { reason: "dialog" }],
  ["deploy · Which region? · 4m",                      { name: "deploy", reason: "question", caption: "Which region?" }],
  ["shop · asks a question · 4m",                      { state: "done", reason: "question", needsAttention: true }],
  ["shop · hit a rate limit · can go on in 2h",        { state: "errored", reason: "rate_limit", resetsAt: later(120) }],
  ["shop · failed (server error) · 4m",                { state: "errored", reason: "server_error" }],
  ["shop · crashed · 4m",                              { state: "crashed" }],
  ["shop · interrupted · 4m",                          { state: "interrupted" }],
  ["shop · finished · 4m",                             { state: "done", costUsd: 0 }],
  ["shop (Fix the cart) · finished · 4m",              { state: "done", title: "Fix the cart" }],
  ["shop · finished, a command still runs · 4m",       { state: "background", unread: true }],
  ["shop · running a pnpm script · 4m",                { state: "working", caption: "running pnpm run" }],
  ["shop · working · 4m",                              { state: "working" }],
  ["shop · allow make? · snoozed, 20m left",           { caption: "running make", snoozedUntil: later(20) }],
  ["shop · not reporting · 4m",                        { state: "unknown" }],
];

it.each(SITUATIONS)("%s", (row, fields) => {
  const session = sessionWith(fields);
  expect(shortRowOf(session, [session], NOW)).toBe(row);
  const words = situationOf(session);
  expect(list(aSnapshot([session]), NOW)).toContain(words);
  expect(lineOf(session, NOW)).toContain(words);
  if (!session.needsAttention) return;
  const view = aView(session);
  const { title, body } = noticeOf([{ view, state: session.state, occasion: "new" }], [view], NOW);
  expect(`${title} ${body}`).toContain(words);
});

it.each([
  [{ title: "Cart", branch: "a" }, { title: "Login", branch: "b" }, ["Cart", "Login"]],
  [{ branch: "main" }, { branch: "fix", agentLabel: "Codex" }, ["main", "fix"]],
  [{}, { agentLabel: "Codex" }, ["Claude", "Codex"]],
  [{ where: "work:1" }, { where: "work:2" }, ["work:1", "work:2"]],
  [{}, {}, ["101", "102"]],
])("tells %j from %j in one folder by %j", (one, other, traits) => {
  const both = [one, other].map((fields, at) => aSession({ ...fields, number: 101 + at }));
  expect(both.map((session) => shortRowOf(session, both, NOW))).toEqual(
    traits.map((trait) => `shop (${trait}) · needs permission · 4m`),
  );
});

it("shortens the longest part of a row, and keeps the others and the time", () => {
  const title = "Work out why the checkout drops the discount";
  const session = sessionWith({ title, caption: "running cargo test" });
  expect(shortRowOf(session, [], NOW)).toBe("shop (Work out why the ch…) · allow cargo test? · 4m");
});

it("puts a title into the notification", () => {
  const view = aView(sessionWith({ title: "Fix the cart", caption: "running make" }));
  expect(noticeOf([{ view, state: "blocked", occasion: "new" }], [view], NOW).body).toBe(
    "214 shop · Fix the cart · allow make?",
  );
});

it.each([{}, { snoozedUntil: later(20) }, { state: "errored", resetsAt: later(20) }])(
  "knows when the time in the row of %j next changes",
  (fields) => {
    const [session, now] = [aSession(fields), NOW + 13_000];
    const rowAfter = (ms) => shortRowOf(session, [], now + ms);
    const ms = untilTimeChanges(session, now);
    expect([rowAfter(ms - 1) === rowAfter(0), rowAfter(ms) === rowAfter(0)]).toEqual([true, false]);
  },
);
