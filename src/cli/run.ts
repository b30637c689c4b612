import { constants } from "node:os";
import { basename } from "node:path";
import type { PreparedRun } from "../agents/agent.ts";
import { agentNamed } from "../agents/catalog.ts";
import { recognize } from "../agents/recognize.ts";
import { ask } from "../http/client.ts";
import { platform } from "../platform/current.ts";
import { spawnable } from "../system/batch.ts";
import { messageOf } from "../system/errors.ts";
import { callerHeaders } from "./caller.ts";
import type { Command } from "./command.ts";

const TIME_LIMIT = { timeoutMs: 1500 };

const run: Command = async ({ args: [name = "", ...given], options }) => {
  const program = Bun.which(name, { PATH: process.env.PATH ?? "" });
  if (!program) {
    console.error(`${name} is not a program that can be run.\nCheck its name, and PATH.`);
    return 127;
  }
  const known = recognize([name, ...given]);
  const agent = known?.agent.name ?? basename(name);
  const isSession = !known || known.role === "terminal";

  const announced = Promise.withResolvers<number>();
  const report = async (payload: object): Promise<unknown> => {
    const headers = callerHeaders(await announced.promise);
    return ask("POST", `/hooks/${agent}`, payload, { ...TIME_LIMIT, headers });
  };
  const request = { args: given, env: process.env, scripted: known?.scripted ?? false, report };
  const prepared = isSession ? await agentNamed(agent)?.prepareRun?.(request) : undefined;
  const { args, sessionId, relay }: PreparedRun = prepared ?? { args: given };

  const announce = async (pid: number): Promise<void> => {
    const headless = known?.agent.program.headless?.test(known.args);
    const launch = { pid, agent, sessionId, headless, name: options.name, mute: options.mute };
    if (isSession) await announceLaunch(launch);
    announced.resolve(pid);
  };

  if (relay || !platform.posix || !process.execve)
    return supervise([program, ...args], relay?.env ?? {}, announce).finally(relay?.close);

  // Becoming the agent leaves terminal, signals and exit code with nothing in between.
  await announce(process.pid);
  // Bun ignores these two signals, and the agent would inherit that. A handler is not inherited.
  for (const signal of ["SIGPIPE", "SIGXFSZ"]) process.on(signal, () => {});
  const env = { ...process.env, BECKON_RUN_PID: `${process.pid}` };
  return process.execve(program, [name, ...args], env);
};

export default run;

/** The agent starts whether or not Beckon is there. */
async function announceLaunch(launch: object): Promise<void> {
  try {
    await ask("POST", "/v1/launches", launch, TIME_LIMIT);
  } catch (error) {
    console.error(`beckon: ${messageOf(error)}`);
  }
}

/** Runs the agent as a child, passes signals on, and returns its exit code as a shell would. */
async function supervise(
  command: string[],
  env: Record<string, string>,
  announce: (pid: number) => Promise<void>,
): Promise<number> {
  const child = Bun.spawn({
    ...spawnable(command),
    stdio: ["inherit", "inherit", "inherit"],
    env: { ...process.env, ...env },
  });
  for (const signal of ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"] as const) {
    const terminalSendsIt = (signal === "SIGINT" || signal === "SIGQUIT") && process.stdin.isTTY;
    process.on(signal, () => {
      if (!terminalSendsIt) child.kill(signal);
    });
  }
  await Promise.all([announce(child.pid), child.exited]);
  const { signalCode: signal, exitCode } = child;
  if (!signal) return exitCode ?? 1;
  return 128 + (typeof signal === "number" ? signal : constants.signals[signal]);
}
