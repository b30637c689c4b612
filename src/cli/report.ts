import { resolve } from "node:path";
import { ask } from "../http/client.ts";
import { platform } from "../platform/current.ts";
import { REASONS, STATES } from "../sessions/session.ts";
import { inAnyCase } from "../system/any-case.ts";
import { UsageError } from "../system/errors.ts";
import { lineage } from "../system/processes.ts";
import { callerHeaders } from "./caller.ts";
import type { Command } from "./command.ts";

const report: Command = async ({ args: [typed], options }) => {
  const { reason, agent, name, caption } = options;
  const state = inAnyCase(STATES, typed);
  if (!state) throw new UsageError(`STATE is one of ${STATES.join(", ")}.`);
  if (state === "blocked" && reason && !inAnyCase(REASONS, reason))
    throw new UsageError(`--reason is one of ${REASONS.join(", ")}.`);
  const pid = options.pid ?? (options.session ? undefined : process.env.BECKON_RUN_PID);
  if (pid !== undefined && !/^[1-9]\d{0,8}$/.test(String(pid)))
    throw new UsageError("--pid expects a process id.");
  const cwd = resolve(String(options.cwd ?? "."));
  const session = options.session ?? (pid ? `pid ${pid}` : await terminalName(cwd));
  await ask(
    "POST",
    "/hooks/custom",
    { session, state, reason, agent, name, caption, cwd, pid: pid && Number(pid) },
    { headers: callerHeaders() },
  );
  return 0;
};

export default report;

/** One name for every call from a terminal, through however many shells, or else from a folder. */
async function terminalName(cwd: string): Promise<string> {
  const table = platform.processes();
  await table.refresh(process.pid);
  const inTerminal = lineage(table, process.pid).find(({ tty }) => tty);
  return inTerminal
    ? `${inTerminal.tty} ${inTerminal.session}`
    : `folder ${Bun.hash(cwd).toString(36)}`;
}
