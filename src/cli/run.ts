import { constants } from "node:os";
import { basename } from "node:path";
import { withSessionId } from "../agents/claude/session-id.ts";
import { recognize } from "../agents/recognize.ts";
import { ask } from "../http/client.ts";
import { messageOf } from "../system/errors.ts";
import { callerHeaders } from "./caller.ts";
import type { Command } from "./command.ts";

const PATIENCE = { timeoutMs: 1500 };

const run: Command = async ({ args: [name = "", ...given], options }) => {
  const program = Bun.which(name, { PATH: process.env.PATH ?? "" });
  if (!program) {
    console.error(`${name} is not a program that can be run.\nCheck its name, and PATH.`);
    return 127;
  }
  const known = recognize([name, ...given]);
  const agent = known?.agent.name ?? basename(name);
  const isSession = !known || known.role === "terminal";
  const { args, sessionId } =
    agent === "claude" && isSession && !known?.scripted
      ? withSessionId(given)
      : { args: given, sessionId: undefined };
  const announce = async (pid: number): Promise<void> => {
    const launch = {
      pid,
      agent,
      sessionId,
      headless: known?.agent.program.headless?.test(known.args),
      name: options.name,
      mute: options.mute,
    };
    // The agent starts whether or not Beckon is there.
    if (isSession)
      await ask("POST", "/v1/launches", launch, PATIENCE).catch((error) =>
        console.error(`beckon: ${messageOf(error)}`),
      );
  };
  // A real Herdr's variables must stay as they are.
  if (agent === "fx" && !process.env.HERDR_SOCKET_PATH && process.platform !== "win32")
    return runFx([program, ...args], announce);
  if (process.platform === "win32" || !process.execve)
    return supervise([program, ...args], {}, announce);
  // Becoming the agent leaves terminal, signals and exit code with nothing in between.
  await announce(process.pid);
  // Bun ignores these two, and a program inherits that. A handler it does not inherit.
  for (const signal of ["SIGPIPE", "SIGXFSZ"]) process.on(signal, () => {});
  return process.execve(program, [name, ...args], {
    ...process.env,
    BECKON_RUN_PID: `${process.pid}`,
  });
};

export default run;

async function runFx(command: string[], announce: (pid: number) => Promise<void>): Promise<number> {
  const { relayFx } = await import("../agents/fx/relay.ts");
  const child = Promise.withResolvers<number>();
  const relay = await relayFx(async (report) =>
    ask("POST", "/hooks/fx", report, { ...PATIENCE, headers: callerHeaders(await child.promise) }),
  );
  return supervise(command, relay.env, (pid) =>
    announce(pid).then(() => child.resolve(pid)),
  ).finally(relay.close);
}

async function supervise(
  command: string[],
  env: Record<string, string>,
  announce: (pid: number) => Promise<void>,
): Promise<number> {
  const child = Bun.spawn(command, {
    stdio: ["inherit", "inherit", "inherit"],
    env: { ...process.env, ...env },
  });
  for (const signal of ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"] as const) {
    // A terminal sends its keys' signals to the child too.
    const fromKeys = (signal === "SIGINT" || signal === "SIGQUIT") && process.stdin.isTTY;
    process.on(signal, () => void (fromKeys || child.kill(signal)));
  }
  await Promise.all([announce(child.pid), child.exited]);
  const { signalCode: signal, exitCode } = child;
  return signal
    ? 128 + (typeof signal === "number" ? signal : constants.signals[signal])
    : (exitCode ?? 1);
}
