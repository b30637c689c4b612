import { Failure } from "../system/errors.ts";
import { run } from "../system/run.ts";
import { complaintIn, formatWayIn, launchOf, type Route } from "./route.ts";

/** Runs a script on the host, and resolves to what it printed. Throws Failure. */
export type Shell = (script: string) => Promise<string>;

const START = "beckon-output-follows";
const END = "beckon-script-ended";

/** The connection failed, as opposed to a command on the host. */
export class Unreachable extends Failure {}

export function shellOn(route: Route): Shell {
  const { host, pipe } = route;
  const { command, cwd, env } = launchOf(route);
  return async (script) => {
    const input = whole(`echo ${START}\n{\n${script}\n} </dev/null`);
    const { stdout, stderr, missing } = await run(command, { input, cwd, env, timeoutMs: 90_000 });
    const code = exitCodeIn(stdout);
    if (code === 0)
      return stdout.slice(stdout.indexOf(START) + START.length + 1, stdout.lastIndexOf(END));
    if (code !== null) throw new Failure(complaintIn(stderr) || `a command on ${host} failed`);
    if (missing && !pipe) throw new Failure("ssh is not installed.", "Install OpenSSH's client.");
    const hasBegun = stdout.includes(START);
    const cause = complaintIn(hasBegun ? stderr : stderr || stdout) || "it gave no cause";
    if (hasBegun) throw new Unreachable(`The link to ${host} broke: ${cause}`, "Run this again.");
    const how = pipe ? "" : ": accept its host key, and use a key or an agent";
    const remedy = `Check that ${formatWayIn(route)}${how}.`;
    throw new Unreachable(`Could not run sh on ${host}: ${cause}`, remedy);
  };
}

/**
 * sh reads the braces whole before it runs any of it, so a cut connection never runs half a script.
 * The last line tells a script that failed from a cut, which the exit code of a pipe cannot.
 */
export function whole(script: string): string {
  return `{\nfail() { echo "$1" >&2; exit 1; }\n(\n${script}\n)\necho "${END} $?"\nexit\n}\n`;
}

/** That of a script that was sent `whole`; null if it did not get to its end. */
export function exitCodeIn(stdout: string): number | null {
  const [, code] = new RegExp(`${END} (\\d+)`).exec(stdout) ?? [];
  return code === undefined ? null : Number(code);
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
