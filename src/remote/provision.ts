// Puts the remote engine on a host, and takes it away.
import { hostname } from "node:os";
import { version } from "../../package.json";
import { POSIX_HOOK } from "../setup/hook-posix.ts";
import { say } from "../setup/terminal-text.ts";
import { Failure } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import type { Machine } from "./host-info.ts";
import { clientFileOf, digestOf, type SshRemote, socketOf } from "./hosts.ts";
import { routeOf } from "./route.ts";
import { type Runtime, withRuntimeFile } from "./runtime.ts";
import { printCommands, shellOn, Unreachable } from "./shell.ts";
import { upload } from "./upload.ts";

/** None of the runtimes worked. The message says why the last did not. */
export class NothingRuns extends Failure {}

/** What the user is told before agreeing. */
export function formatPlan(runtime: Runtime, { copies }: Machine, folder: string): string {
  if (runtime.kind !== "copy") {
    const what = runtime.kind === "beckon" ? "" : `Copy Beckon's program to ${folder}. `;
    return `${what}Run Beckon's engine there with ${runtime.path}, and keep a link to it.`;
  }
  const source = runtime.package
    ? `${runtime.package}, fetched from npm by this machine`
    : `${Math.round(Bun.file(process.execPath).size / 2 ** 20)} MB`;
  const bun = copies.includes(runtime.name) ? "" : ` and Bun (${source})`;
  return `Copy Beckon's program${bun} to ${folder}, run its engine there, and keep a link to it.`;
}

/** Starts the engine on the host with the first runtime that works. If none does, nothing changes. */
export async function startRemoteEngine(
  remote: SshRemote,
  machine: Machine,
  runtimes: readonly Runtime[],
  program: string,
): Promise<void> {
  const shell = shellOn(routeOf(remote));
  const programName = `beckon-${digestOf(program).slice(0, 12)}.js`;
  const present = new Set(machine.copies);
  const copy = async (name: string, content: Blob): Promise<void> => {
    await upload(remote, name, content);
    present.add(name);
  };
  await shell(enterFolderScript(remote));
  let cause = "";
  for (const runtime of runtimes) {
    if (cause)
      say(`That did not work: ${cause}. ${formatPlan(runtime, machine, remote.ssh.folder)}`);
    const isCopy = runtime.kind === "copy";
    const lacksProgram = (): boolean => runtime.kind !== "beckon" && !present.has(programName);
    try {
      if (lacksProgram()) await copy(programName, new Blob([program]));
      if (isCopy && !present.has(runtime.name))
        await withRuntimeFile(runtime, (path) => copy(runtime.name, Bun.file(path)));
      await shell(startScript(remote, machine, runtime, programName));
      return;
    } catch (error) {
      if (error instanceof Unreachable || !(error instanceof Failure)) throw error;
      if (isCopy) present.delete(runtime.name);
      cause = error.message;
      if (lacksProgram()) break;
    }
  }
  const restore = `${enterFolderScript(remote)}\n${TIDY}\n[ ! -f run ] || sh run start || :`;
  await shell(machine.isNew ? removalScript(remote) : restore);
  throw new NothingRuns(cause);
}

/** For hooks alone. The token travels on stdin, and is in no command line. */
export function hooksOnlyScript(remote: SshRemote): string {
  const { token } = remote;
  const endpoint = { url: "http://localhost", token, pid: 0, socket: socketOf(remote) };
  return `${enterFolderScript(remote)}
${writeScript("hook", POSIX_HOOK)} && chmod 700 hook &&
${writeScript("next", `${JSON.stringify(endpoint)}\n`)} || exit 1
${STOP_ENGINE}
mv -f next endpoint.json && rm -rf program laptops lock pid profiles.json beckon.*`;
}

/** Leaves the engine to the other machines that use it. */
export function leavingScript(remote: SshRemote): string {
  return `${enterFolderScript(remote)}\nrm -f ${quoteSh(clientFileOf(remote))}\n${TIDY}`;
}

/** Ends the engine and deletes the folder. */
export function removalScript({ ssh: { folder } }: SshRemote): string {
  return `cd ${quoteSh(folder)} 2>/dev/null || exit 0
${STOP_ENGINE}
cd / && rm -rf ${quoteSh(folder)}`;
}

/** Deletes the drafts, and the copies that the launcher does not name. */
const TIDY = `rm -f next draft probe-*
for file in program/*; do grep -qsF "/$file" run || rm -f "$file"; done`;

/** The engine ends when it sees that `run` is gone. It is killed only if it hangs. */
const STOP_ENGINE = `rm -f run
tries=0
while [ -f pid ] && read -r pid <pid && kill -0 "$pid" 2>/dev/null && [ $tries -lt 25 ]; do
  tries=$((tries + 1))
  sleep 0.2 2>/dev/null || sleep 1
done
if [ $tries = 25 ]; then
  case $(ps -ww -o args= -p "$pid" 2>/dev/null) in *" serve $PWD") kill -9 "$pid" ;; esac
fi
rm -f pid hook.sock link.sock`;

/** A switch of engines that was cut short is undone. */
function enterFolderScript({ ssh }: SshRemote): string {
  const folder = quoteSh(ssh.folder);
  return `umask 077
mkdir -p ${folder} && chmod 700 ${folder} && cd ${folder} && [ -O . ] ||
  fail "~/.beckon-remote is not a folder of your own"
[ -f run ] || [ ! -f previous ] || mv previous run`;
}

/** All that can fail is tried while the old engine runs. It comes back if the new does not start. */
function startScript(
  remote: SshRemote,
  { path }: Machine,
  runtime: Runtime,
  programName: string,
): string {
  const { folder, profiles } = remote.ssh;
  const bun = runtime.kind === "copy" ? `${folder}/program/${runtime.name}` : runtime.path;
  const command =
    runtime.kind === "beckon"
      ? [runtime.path, "far-end"]
      : ["env", "BUN_BE_BUN=1", bun, "--no-install", `${folder}/program/${programName}`];
  const launcher = `# Starts the far end of Beckon ${version}. Without this file, its engine ends.
BECKON_HOME=${quoteSh(folder)} PATH=${quoteSh(path)} BUN_RUNTIME_TRANSPILER_CACHE_PATH=0
export BECKON_HOME PATH BUN_RUNTIME_TRANSPILER_CACHE_PATH
cd "$BECKON_HOME" && exec ${command.map(quoteSh).join(" ")} "$1" "$BECKON_HOME"
`;
  const folders: Record<string, string[]> = {};
  for (const { agent, folder } of profiles) folders[agent] = [...(folders[agent] ?? []), folder];
  return `${enterFolderScript(remote)}
${writeScript("next", launcher)} && sh next protocol >/dev/null && mkdir -p laptops &&
${writeScript(clientFileOf(remote), `${hostname()}\n`)} &&
${writeScript("profiles.json", JSON.stringify(folders))} || exit 1
[ ! -f run ] || mv -f run previous || exit 1
${STOP_ENGINE}
if mv -f next run && sh run start; then
  rm -f previous
  ${TIDY}
  exit 0
fi
${STOP_ENGINE}
[ ! -f previous ] || mv previous run
exit 1`;
}

function writeScript(path: string, content: string): string {
  return `${printCommands(content)} >draft && mv -f draft ${quoteSh(path)}`;
}
