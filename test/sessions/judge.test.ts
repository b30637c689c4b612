// From evidence to state. Each case gives the facts of one conversation in their order of arrival,
// as [second, source, fact], and what `judge` says of them five seconds after the last.
import { describe, expect, it } from "vitest";
import { NO_EVIDENCE } from "../../src/sessions/evidence.ts";
import { judge } from "../../src/sessions/judge.ts";
import { withFact } from "../../src/sessions/weigh.ts";

const from = (source) => (second, kind, fields) => ({
  stamp: { at: second * 1000, source },
  fact: { kind, ...fields },
});
const hook = from("hook");
const transcript = from("transcript");
const terminal = from("terminal");
const status = (second, is, fields, lags) =>
  from("status")(second, "status", { status: { is, ...fields }, lags });

const prompt = hook(1, "prompted");
const ask = (second, fields) => hook(second, "asked", { id: "a", reason: "permission", ...fields });
const end = (second, fields) => hook(second, "ended", { outcome: "done", ...fields });
const idle = (second) => status(second, "idle", { untold: "interrupted" });
const waiting = (second, fields) => status(second, "waiting", { reason: "dialog", ...fields });
const task = (second, kind, running) => hook(second, "task", { task: { id: "t", kind }, running });

const evidenceOf = (signals) =>
  signals.reduce((known, { fact, stamp }) => withFact(known, fact, stamp), NO_EVIDENCE);

function cases(table) {
  it.each(Object.entries(table))("%s", (_, [signals, state, details]) => {
    const now = Math.max(...signals.map(({ stamp }) => stamp.at)) + 5000;
    expect(judge(evidenceOf(signals), now)).toMatchObject({ state, ...details });
  });
}

describe("a turn", () =>
  cases({
    "is ready before the first prompt": [[hook(1, "opened")], "ready"],
    "works from its prompt": [[prompt], "working", { at: 1000 }],
    "is done at its end": [[prompt, end(2)], "done", { at: 2000 }],
    "fails with the agent's cause": [
      [prompt, end(2, { outcome: "errored", cause: "rate_limit" })],
      "errored",
      { reason: "rate_limit" },
    ],
    "takes in a prompt typed while it runs": [
      [prompt, hook(3, "prompted")],
      "working",
      { at: 1000 },
    ],
    "stands as it was after a refused prompt": [
      [prompt, end(2), hook(3, "prompted"), hook(4, "withdrawn")],
      "done",
    ],
    "is in the background while a task runs on": [
      [prompt, task(2, "command", true), end(3)],
      "background",
    ],
    "is done when that task ends": [
      [prompt, task(2, "command", true), end(3), task(9, "command", false)],
      "done",
      { at: 9000 },
    ],
    "is taken as done after long silence": [
      [prompt, terminal(70, "fell-silent")],
      "done",
      { inferred: true },
    ],
    "is unknown once its reporter no longer knows": [[prompt, hook(2, "lost")], "unknown"],
  }));

describe("a request", () =>
  cases({
    blocks: [[prompt, ask(2)], "blocked", { reason: "permission", confirmed: false }],
    "is confirmed by a second source": [
      [prompt, ask(2), transcript(2, "asked", { id: "b", reason: "permission" })],
      "blocked",
      { confirmed: true },
    ],
    "ends with its answer": [[prompt, ask(2), hook(3, "answered", { id: "a" })], "working"],
    "ends with its tool": [[prompt, ask(2), hook(3, "tool-ended", { id: "a" })], "working"],
    "ends when its actor moves on": [
      [prompt, ask(2), hook(4, "tool-started", { id: "b" })],
      "working",
    ],
    "outlasts a tool of the same model answer": [
      [prompt, ask(2), hook(2.5, "tool-started", { id: "b" })],
      "blocked",
    ],
    "outlasts a subagent's tool": [
      [prompt, ask(2), hook(4, "tool-started", { id: "b", actor: "sub" })],
      "blocked",
    ],
    "ends with its turn": [[prompt, ask(2), end(3)], "done"],
    "of a subagent outlasts the parent's turn": [
      [prompt, ask(2, { actor: "sub" }), end(3)],
      "blocked",
    ],
    "of a subagent ends with an interrupt": [
      [prompt, ask(2, { actor: "sub" }), end(3, { outcome: "interrupted" })],
      "interrupted",
    ],
  }));

describe("a late or repeated signal", () =>
  cases({
    "of work does not reopen a turn": [[prompt, end(3), transcript(2, "worked")], "done"],
    "of a request does not reopen a turn": [[prompt, end(3), ask(2)], "done"],
    "of an earlier end does not end the next turn": [[hook(3, "prompted"), end(2)], "working"],
    "of a start does not wipe the turn": [[prompt, transcript(2, "opened")], "working"],
    "from before a resume is history": [[hook(5, "opened"), transcript(2, "prompted")], "ready"],
    "of a request keeps the first one's time": [[prompt, ask(2), ask(4)], "blocked", { at: 2000 }],
    "that echoes an answered request is dropped": [
      [prompt, ask(2), hook(4, "answered"), ask(3, { id: "b", echo: true })],
      "working",
    ],
    "that echoes a wait which the status has just ended is dropped": [
      [prompt, waiting(12), status(18, "busy"), ask(19, { echo: true })],
      "working",
    ],
    "that echoes nothing recent is a request, although the status says busy": [
      [prompt, waiting(12), status(18, "busy"), ask(24, { echo: true })],
      "blocked",
    ],
    "of an end yields to the transcript's account": [
      [prompt, transcript(2, "ended", { outcome: "interrupted" }), end(3)],
      "interrupted",
    ],
  }));

describe("the agent's own status", () =>
  cases({
    "blocks with no event": [
      [prompt, waiting(2)],
      "blocked",
      { reason: "dialog", confirmed: true },
    ],
    "takes its reason from the request": [
      [prompt, ask(2), waiting(2)],
      "blocked",
      { reason: "permission" },
    ],
    "answers a request that no hook answers": [[prompt, ask(2), status(3, "busy")], "working"],
    "answers nothing while it lags": [[prompt, ask(2), status(3, "busy", {}, true)], "blocked"],
    "ends a turn whose end nobody reports": [[prompt, idle(2)], "interrupted", { inferred: true }],
    "leaves a reported end as it is": [[prompt, end(2), idle(2)], "done", { inferred: false }],
    "shows a menu, not a request, between turns": [
      [prompt, end(2), waiting(3, { onlyInTurn: true })],
      "done",
    ],
    "shows background work when it is busy past the end": [
      [prompt, status(1, "busy"), end(2)],
      "background",
    ],
  }));

describe("time alone", () => {
  const stateAt = (second, signals) => judge(evidenceOf(signals), second * 1000).state;

  it("lets an event outrank an older status for three seconds", () => {
    const signals = [idle(1), hook(10, "prompted")];
    expect([stateAt(12.9, signals), stateAt(13, signals)]).toEqual(["working", "interrupted"]);
  });

  it("believes an inferred end once hooks have been silent for two minutes", () => {
    const signals = [prompt, transcript(2, "ended", { outcome: "done", certainty: "inferred" })];
    expect([stateAt(120, signals), stateAt(121, signals)]).toEqual(["working", "done"]);
  });
});
