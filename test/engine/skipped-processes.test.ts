import { expect, it } from "vitest";
import { AgentProcesses } from "../../src/engine/agent-processes.ts";

/** A table with one process, which begins as a daemon. */
function oneProcess() {
  const state = {
    info: { pid: 7, parent: 1, start: "1", name: "cron", tty: null },
    isSettled: true,
    reissues: 0,
    readings: 0,
  };
  const table = {
    pids: () => [7],
    get(pid) {
      if (pid !== 7) return undefined;
      state.readings++;
      return state.info;
    },
    settled: () => (state.isSettled ? state.info : undefined),
    reissues: () => state.reissues,
    argv: () => [state.info.name],
    cwd: () => "/src/shop",
  };
  const processes = new AgentProcesses(table, null);
  const found = () => [...processes.scan().keys()].map(({ name }) => name);
  return { state, found };
}

it("stops reading a process that cannot become an agent, also when other pids are reissued", () => {
  const { state, found } = oneProcess();
  found();
  found();
  const before = state.readings;
  state.reissues++;
  found();
  found();
  expect(state.readings).toBe(before);
});

it("finds an agent that has been given the pid of a skipped process", () => {
  const { state, found } = oneProcess();
  found();
  found();
  state.info = { ...state.info, start: "2", name: "claude" };
  state.isSettled = false;
  state.reissues++;
  expect(found()).toEqual(["claude"]);
});

it("skips no process that may still take another name", () => {
  const { state, found } = oneProcess();
  state.isSettled = false;
  found();
  found();
  state.info = { ...state.info, name: "claude" };
  expect(found()).toEqual(["claude"]);
});
