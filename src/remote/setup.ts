import { version } from "../../package.json";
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
  isReachable,
  newToken,
  type Remote,
  readRemotes,
  readUnfinished,
  type SshRemote,
  saveRemote,
  socketOf,
} from "./hosts.ts";
import { type OtherName, otherNames } from "./other-names.ts";
import {
  formatPlan,
  hooksOnlyScript,
  leavingScript,
  NothingRuns,
  removalScript,
  startRemoteEngine,
} from "./provision.ts";
import type { Route } from "./route.ts";
import { type Runtime, runtimesFor } from "./runtime.ts";
import { shellOn } from "./shell.ts";

export interface Request {
  home: string;
  route: Route;
  /** Its record, be it linked or unfinished. */
  known: Remote | undefined;
  agents: string[];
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
 * date. Where no engine can run and none is there to lose, it offers hooks alone instead.
 */
export async function addHost(request: Request): Promise<Outcome> {
  const { route, known, agents, options } = request;
  const { host } = route;
  const setups = agents.length > 0 ? namedAgents(agents) : SETUPS;
  const found = await readHostInfo(shellOn(route), setups, known?.ssh?.profiles ?? []);
  const aliases = await checkOtherNames(request, found);
  if (options["hooks-only"]) return setUp(request, found, aliases, []);
  try {
    const runtimes = runtimesFor(found.machine);
    if (runtimes.length === 0) throw new NothingRuns(`it does not run on ${found.machine.uname}`);
    return await setUp(request, found, aliases, runtimes);
  } catch (error) {
    if (!(error instanceof NothingRuns)) throw error;
    if (found.machine.hasEngine) {
      const cause = `${host} keeps the engine that it had: ${error.message}`;
      throw new Failure(cause, "Put that right, then run this again.");
    }
    const cause = `Beckon's engine cannot run on ${host}: ${error.message}`;
    if (route.pipe) throw new Failure(cause);
    say(cause);
    return setUp(request, found, aliases, []);
  }
}

/** Refuses a new name for a host that is linked. Returns the names that this one replaces there. */
async function checkOtherNames({ home, route }: Request, found: HostInfo): Promise<OtherName[]> {
  const linked = readRemotes(home).map(({ host }) => host);
  const others = [...readRemotes(home), ...readUnfinished(home)]
    .filter(isReachable)
    .filter(({ host }) => host !== route.host);
  const names = await otherNames(shellOn(route), found.folder, others);
  const first = names.find(({ remote, isSameHost }) => isSameHost && linked.includes(remote.host));
  if (!first || linked.includes(route.host)) return names;
  const { host } = first.remote;
  throw new Failure(
    `${route.host} is already set up, as ${host}.`,
    `\`beckon remote ${host}\` updates it. To change its name, first \`--remove\` that one.`,
  );
}

/** With no `runtimes`, for hooks alone. */
async function setUp(
  { home, route, known, agents, options, program }: Request,
  { folder, hasCurl, profiles, machine, laptops }: HostInfo,
  aliases: readonly OtherName[],
  runtimes: readonly Runtime[],
): Promise<Outcome> {
  const { host, config, pipe } = route;
  const shell = shellOn(route);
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
    version,
    pipe,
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
    const { setup } = profile;
    if (setup.hooks && "since" in setup.hooks && !profile.version)
      say(`${setup.label}'s version cannot be read, so its newer events are left out.`);
    review.add(setup, profile.folder, () => remoteInstall(profile, folder, !runtime));
  }
  const tunnel = `Write the hook and this host's token to ${folder}, and keep a tunnel to it.`;
  review.also(runtime ? formatPlan(runtime, machine, folder) : tunnel, async () => {});
  if (!runtime) say(HOOKS_ALONE);
  for (const { remote: other, isSameHost } of aliases) {
    const words = isSameHost
      ? `Forget the name ${other.host}, which is this host too.`
      : `Remove what was cloned from ${other.host}.`;
    review.also(words, async () => {
      await shell(`rm -f ${quoteSh(clientFileOf({ ...other, ssh }))}`);
      if (isSameHost) saveRemote(home, other.host, null);
    });
  }
  const sharers = otherClients(laptops, [remote, ...aliases.map((alias) => alias.remote)]);
  if (!runtime && sharers) say(`This ends the engine there, which ${sharers} also used.`);
  const changed = await review.carryOut(async () => {
    // From here on `--remove` knows the host, wherever the link drops.
    const isLinked = readRemotes(home).some((other) => other.host === host);
    if (!isLinked) saveRemote(home, host, remote, "unfinished");
    if (runtime) await startRemoteEngine(remote, machine, runtimes, await program());
    else await shell(hooksOnlyScript(remote));
    saveRemote(home, host, remote);
  });
  return { changed, exitCode: review.exitCode };
}

/**
 * The token is withdrawn even where the host is gone or its files cannot be edited. Its record then
 * stays as unfinished, so that a second run can do the rest.
 */
export async function removeHost({ home, route, known, options }: Request): Promise<Outcome> {
  const { host } = route;
  if (!known)
    throw new Failure(`${host} is not set up.`, "`beckon remote` lists the hosts that are.");
  const { ssh } = known;
  const shell = shellOn(route);
  let isCut = false;
  const leftBehind = (error: unknown): undefined => {
    if (!(error instanceof Failure)) throw error;
    console.error(`${error.message}\nThe hooks on ${host} stay, and report to nobody.`);
    if (ssh?.engine) console.error("The engine there ends by itself within a day.");
    isCut = true;
  };
  const found = ssh && (await readHostInfo(shell, SETUPS, ssh.profiles).catch(leftBehind));
  const sharers = otherClients(found?.laptops ?? [], [known]);
  // Hooks that name another folder are those of a Beckon that the host runs for itself.
  const ours = sharers ? [] : (found?.profiles.filter(holdsOurHooks) ?? []);

  const review = new Review(options, filesOn(host, shell, ours));
  for (const profile of ours)
    review.add(profile.setup, profile.folder, () => remoteUninstall(profile, host));
  if (ssh && found) {
    const remote = { ...known, ssh };
    const [words, script] = sharers
      ? [`Leave the hooks and the engine on ${host} to ${sharers}.`, leavingScript(remote)]
      : [`End Beckon on ${host}, and remove ${ssh.folder}.`, removalScript(remote)];
    review.also(words, async () => void (await shell(script).catch(leftBehind)));
  }
  review.also(`Withdraw the token of ${host}.`, async () => {});
  const changed = await review.carryOut(() => saveRemote(home, host, known, "unfinished"));
  const exitCode = isCut ? 1 : review.exitCode;
  if (changed && exitCode === 0) saveRemote(home, host, null);
  return { changed, exitCode };
}

/** The names of the other machines that use the host's engine; empty if there are none. */
function otherClients(laptops: HostInfo["laptops"], own: readonly Remote[]): string {
  const others = laptops.filter(({ id }) => !own.map(clientIdOf).includes(id));
  return others.map(({ name }) => name || "another machine").join(", ");
}
