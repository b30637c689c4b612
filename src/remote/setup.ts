import { EXAMPLE_AGENT, SETUPS } from "../agents/catalog.ts";
import { namedAgents } from "../setup/detect.ts";
import { Review } from "../setup/review.ts";
import { say } from "../setup/terminal-text.ts";
import { Failure } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import { filesOn, remoteInstall, remoteUninstall } from "./edits.ts";
import { type HostInfo, holdsOurHooks, readHostInfo } from "./host-info.ts";
import {
  clientFileOf,
  clientIdOf,
  newToken,
  type Remote,
  type SshRemote,
  saveRemote,
  socketOf,
} from "./hosts.ts";
import {
  formatPlan,
  hooksOnlyScript,
  NothingRuns,
  removalScript,
  startRemoteEngine,
} from "./provision.ts";
import { type Runtime, runtimesFor } from "./runtime.ts";
import { shellOn } from "./shell.ts";

export interface Request {
  home: string;
  host: string;
  known: Remote | undefined;
  agents: string[];
  config: string | undefined;
  /** The remote engine as one script. */
  program(): Promise<string>;
  /** `yes`, `dry-run` and `hooks-only`. */
  options: Readonly<Record<string, unknown>>;
}

export interface Outcome {
  changed: boolean;
  exitCode: number;
}

// macOS allows 104 bytes, and the tunnel adds seven to the name that the hooks know.
const MAX_SOCKET_BYTES = 96;

const HOOKS_ALONE =
  "With hooks alone, an approval or a kill shows late, and what happens during a cut is lost.";

/**
 * Shows what would change on the host, asks, and does it. Running it again brings the host up to
 * date. Where no engine can run, it offers hooks alone instead.
 */
export async function addHost(request: Request): Promise<Outcome> {
  const { host, known, agents, config, options } = request;
  const setups = agents.length > 0 ? namedAgents(agents) : SETUPS;
  const found = await readHostInfo(shellOn(host, config), setups, known?.ssh?.profiles ?? []);
  if (options["hooks-only"]) return setUp(request, found, []);
  const runtimes = runtimesFor(found.machine);
  if (runtimes.length === 0) say(`Beckon's engine does not run on ${found.machine.uname}.`);
  return setUp(request, found, runtimes).catch((error) => {
    if (!(error instanceof NothingRuns)) throw error;
    say(`Beckon's engine cannot run on ${host}: ${error.message}`);
    return setUp(request, found, []);
  });
}

/** With no `runtimes`, for hooks alone. */
async function setUp(
  { home, host, known, agents, config, options, program }: Request,
  { folder, hasCurl, profiles, machine, laptops }: HostInfo,
  runtimes: readonly Runtime[],
): Promise<Outcome> {
  const shell = shellOn(host, config);
  const remembered = known?.ssh?.profiles ?? [];
  const [runtime] = runtimes;
  const chosen = profiles.filter(({ detected }) => detected || agents.length > 0);
  if (!hasCurl)
    throw new Failure(`${host} has no curl, which the hooks need.`, "Install it there.");
  if (chosen.length === 0) {
    throw new Failure(
      `No coding agent with hooks was found on ${host}.`,
      `Name yours, as in \`beckon remote ${host} ${EXAMPLE_AGENT}\`.`,
    );
  }
  const others = remembered.filter(
    (old) =>
      !chosen.some(({ setup, folder }) => setup.agent === old.agent && folder === old.folder),
  );
  const used = [...others, ...chosen.map(({ setup, folder }) => ({ agent: setup.agent, folder }))];
  const ssh = {
    folder,
    profiles: used,
    engine: runtime !== undefined,
    config,
    authSocket: process.env.SSH_AUTH_SOCK,
  };
  const remote: SshRemote = { host, token: known?.token ?? newToken(), ssh };
  const fitsSocket = Buffer.byteLength(socketOf(remote)) <= MAX_SOCKET_BYTES;
  const canBeForwarded = !/[:%$"\\[\]\p{Cc}]/u.test(folder);
  if (!fitsSocket || !canBeForwarded) {
    throw new Failure(
      `Beckon cannot use a socket in the home folder on ${host}.`,
      'Its path must be short, and free of : % $ " \\ [ ].',
    );
  }

  say(`On ${host}:`);
  const review = new Review(options, filesOn(host, shell, chosen));
  for (const profile of chosen) {
    const { setup, version } = profile;
    if (setup.hooks && "since" in setup.hooks && !version)
      say(`${setup.label}'s version cannot be read, so its newer events are left out.`);
    review.add(setup, profile.folder, () => remoteInstall(profile, folder, !runtime));
  }
  const tunnel = `Write the hook and this host's token to ${folder}, and keep a tunnel to it.`;
  review.also(runtime ? formatPlan(runtime, machine, folder) : tunnel, async () => {});
  if (!runtime) say(HOOKS_ALONE);
  const sharers = otherClients(laptops, remote);
  if (!runtime && sharers) say(`This ends the engine there, which ${sharers} also used.`);
  const changed = await review.carryOut(async () => {
    if (runtime) await startRemoteEngine(remote, machine, runtimes, await program());
    else await shell(hooksOnlyScript(remote));
    saveRemote(home, host, remote);
  });
  return { changed, exitCode: review.exitCode };
}

/** The token is withdrawn even where the host is gone or its files cannot be edited. */
export async function removeHost({
  home,
  host,
  known,
  config,
  options,
}: Request): Promise<Outcome> {
  if (!known)
    throw new Failure(`${host} is not set up.`, "`beckon remote` lists the hosts that are.");
  const { ssh } = known;
  const shell = shellOn(host, config);
  const leftBehind = (error: unknown): null => {
    if (!(error instanceof Failure)) throw error;
    console.error(`${error.message}\nThe hooks on ${host} stay, and report to nobody.`);
    if (ssh?.engine) console.error("The engine there ends by itself within a day.");
    return null;
  };
  const found = ssh && (await readHostInfo(shell, SETUPS, ssh.profiles).catch(leftBehind));
  const sharers = otherClients(found?.laptops ?? [], known);
  // Hooks that name another folder are those of a Beckon that the host runs for itself.
  const ours = sharers ? [] : (found?.profiles.filter(holdsOurHooks) ?? []);

  const review = new Review(options, filesOn(host, shell, ours));
  for (const profile of ours)
    review.add(profile.setup, profile.folder, () => remoteUninstall(profile, host));
  if (ssh && found) {
    const remote = { ...known, ssh };
    const [words, script] = sharers
      ? [
          `Leave the hooks and the engine on ${host} to ${sharers}.`,
          `rm -f ${quoteSh(clientFileOf(remote))}`,
        ]
      : [`End Beckon on ${host}, and remove ${ssh.folder}.`, removalScript(remote)];
    review.also(words, async () => void (await shell(script)));
  }
  review.also(`Withdraw the token of ${host}.`, async () => {});
  const changed = await review.carryOut(() => saveRemote(home, host, null));
  return { changed, exitCode: found === null ? 1 : review.exitCode };
}

/** The names of the other machines that use the host's engine; empty if there are none. */
function otherClients(laptops: HostInfo["laptops"], remote: Remote): string {
  const others = laptops.filter(({ id }) => id !== clientIdOf(remote));
  return others.map(({ name }) => name || "another machine").join(", ");
}
