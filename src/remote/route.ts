// How `sh` is started on a host: by ssh, or by a command of the user's such as `docker exec -i box`.
import { existsSync } from "node:fs";
import { plain } from "../sessions/words.ts";
import { Failure } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import { findProgram } from "../system/run.ts";
import type { Pipe, SshRemote } from "./hosts.ts";
import { ALONE, OWN_MARK, sshCommand } from "./ssh.ts";

export interface Route {
  host: string;
  /** ssh's config file. */
  config?: string | undefined;
  pipe?: Pipe | undefined;
}

/** A program to start here, whose stdin is the script of an `sh` on the host. */
export interface Launch {
  command: string[];
  cwd?: string | undefined;
  env?: Record<string, string | undefined>;
}

/**
 * They tell such commands which machine is meant, and hold no secret. A login item starts the
 * watcher without them.
 */
const PIPE_VARIABLES = [
  ...["PATH", "DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINER_HOST", "CONTAINER_CONNECTION"],
  ...["KUBECONFIG", "AWS_PROFILE"],
];

/** The command as it works in the shell that this program was started from. */
export function pipeFor(command: string[]): Pipe {
  const [name = ""] = command;
  if (!findProgram(name)) throw new Failure(`${name} is not installed.`);
  const env = PIPE_VARIABLES.flatMap((key) => (process.env[key] ? [[key, process.env[key]]] : []));
  return { command, cwd: process.cwd(), env: Object.fromEntries(env) };
}

export function routeOf({ host, ssh }: SshRemote): Route {
  return { host, config: ssh.config, pipe: ssh.pipe };
}

export function launchOf({ host, config, pipe }: Route): Launch {
  if (!pipe) return { command: sshCommand(host, config, ALONE) };
  const [name = "", ...args] = pipe.command;
  const cwd = existsSync(pipe.cwd) ? pipe.cwd : undefined;
  const program = Bun.which(name, { PATH: pipe.env.PATH, cwd }) ?? name;
  return { command: [program, ...args, "sh", "-s", OWN_MARK], cwd, env: pipe.env };
}

/** What the user has to see to, when the host cannot be reached. */
export function formatWayIn({ host, pipe }: Route): string {
  if (!pipe) return `\`ssh ${host}\` logs in without a question`;
  return `\`echo pwd | ${pipe.command.map(quoteSh).join(" ")} sh\` prints a folder`;
}

/** The last thing that ssh, the command or the host complained of. */
export function complaintIn(output: string): string {
  // wsl.exe writes UTF-16.
  const lines = output.replaceAll("\0", "").trim().split("\n");
  const isOnlyAdvice = (line: string): boolean => /^\s*$|--help\b|^Usage:/.test(line);
  return plain(lines.findLast((line) => !isOnlyAdvice(line)) ?? lines.at(-1) ?? "", 200);
}
