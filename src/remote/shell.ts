import { Failure } from "../system/errors.ts";
import { run } from "../system/run.ts";
import { ALONE, complaintIn, sshCommand } from "./ssh.ts";

/** Runs a script on the host, and resolves to what it printed. Throws Failure. */
export type Shell = (script: string) => Promise<string>;

const HOW_TO_LOG_IN = "accept its host key, and use a key or an agent";
const START = "beckon-output-follows";
/** ssh keeps this exit code for its own failures. */
export const SSH_FAILED = 255;

/** The connection failed, as opposed to a command on the host. */
export class Unreachable extends Failure {}

export function shellOn(host: string, config: string | undefined): Shell {
  const command = sshCommand(host, config, ALONE);
  return async (script) => {
    // sh reads the braces whole before it runs any of it, so a cut connection never leaves half a
    // script's work.
    const input = `{\necho ${START}\nfail() { echo "$1" >&2; exit 1; }\n${script}\n} </dev/null\n`;
    const { ok, code, stdout, stderr, missing } = await run(command, { input, timeoutMs: 90_000 });
    const started = stdout.indexOf(START);
    if (ok && started >= 0) return stdout.slice(started + START.length + 1);
    if (missing) throw new Failure("ssh is not installed.", "Install OpenSSH's client.");
    if (started >= 0 && code !== SSH_FAILED)
      throw new Failure(complaintIn(stderr) || `a command on ${host} failed`);
    throw new Unreachable(
      `Could not run sh on ${host}: ${complaintIn(stderr) || "it gave no cause"}`,
      `Make \`ssh ${host}\` log in without a question: ${HOW_TO_LOG_IN}.`,
    );
  };
}

/** Commands that print these bytes exactly, whatever their encoding. */
export function printCommands(content: Uint8Array | string): string {
  const octal = (letter: string): string =>
    `\\${letter.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const pieces = Buffer.from(content)
    .toString("latin1")
    .match(/.{1,1000}/gs) ?? [""];
  const commands = pieces.map((piece) => `printf '${piece.replace(/[^\w ]/g, octal)}'`);
  return `{ ${commands.join(" &&\n")}; }`;
}
