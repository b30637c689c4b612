import { version } from "../../package.json";
import type { AgentSetup } from "../agents/agent-setup.ts";
import { EXAMPLE_AGENT, SETUPS } from "../agents/catalog.ts";
import { namedAgents } from "../setup/detect.ts";
import { setupsIn } from "../setup/overriding-file.ts";
import { planAgent, sayWhatIsLeft } from "../setup/plan-agent.ts";
import { forgetReceiptsOf } from "../setup/receipts.ts";
import { Review } from "../setup/review.ts";
import { say } from "../setup/terminal-text.ts";
import { Failure } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import { filesOn, remoteUninstall } from "./edits.ts";
import { type HostDisk, readHostFiles, withFreeFile } from "./host-files.ts";
import { type HostInfo, readHostInfo } from "./host-info.ts";
import {
  clientFileOf,
  clientIdOf,
  isReachable,
  newToken,
  type Profile,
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

type Found = HostInfo & { disk: HostDisk };

// macOS allows 104 bytes, and the tunnel adds seven to the name that the hooks know.
const MAX_SOCKET_BYTES = 96;

const HOOKS_ALONE =
  "With hooks alone, an approval or a kill shows late, and what happens during a cut is lost.";

/**
 * Shows what would change on the host, asks, and does it. Running it again brings the host up to
 * date. Where no engine can run and none is there to lose, it offers hooks alone instead.
 */
export async function addHost(request: Request): Promise<Outcome> {
  const { route, agents, options } = request;
  const { host } = route;
  const setups = agents.length > 0 ? namedAgents(agents) : SETUPS;
  const found = await readHost(request, setups);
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

async function readHost({ route, known }: Request, setups: readonly AgentSetup[]): Promise<Found> {
  const shell = shellOn(route);
  const info = await readHostInfo(shell);
  const profiles = distinct([...(known?.ssh?.profiles ?? []), ...info.profiles]);
  return { ...info, profiles, disk: await readHostFiles(shell, setups, profiles) };
}

function distinct(profiles: readonly Profile[]): Profile[] {
  return [...new Map(profiles.map((each) => [`${each.agent} ${each.folder}`, each])).values()];
}

/** Refuses a new name for a host that is linked. Returns the names that this one replaces there. */
async function checkOtherNames({ home, route }: Request, found: HostInfo): Promise<OtherName[]> {
  const remotes = readRemotes(home);
  const linked = remotes.map(({ host }) => host);
  const others = [...remotes, ...readUnfinished(home)]
    .filter(isReachable)
    .filter(({ host }) => host !== route.host);
  const names = await otherNames(shellOn(route), found.folder, others);
  const first = names.find(({ remote, isSameHost }) => isSameHost && linked.includes(remote.host));
  if (!first || linked.includes(route.host)) return names;
  const { host } = first.remote;
  throw new Failure(
    `${route.host} is already set up, as ${host}, or shares its home folder.`,
    `\`beckon remote ${host}\` updates it. To change its name, first \`--remove\` that one.`,
  );
}

/** With no `runtimes`, for hooks alone. */
async function setUp(
  { home, route, known, agents, options, program }: Request,
  { folder, hasCurl, profiles, machine, laptops, disk }: Found,
  aliases: readonly OtherName[],
  runtimes: readonly Runtime[],
): Promise<Outcome> {
  const { host, config, pipe } = route;
  const shell = shellOn(route);
  const [runtime] = runtimes;
  const chosen = disk.agents.filter(({ detected }) => detected || agents.length > 0);
  if (!hasCurl)
    throw new Failure(`${host} has no curl, which the hooks need.`, "Install it there.");
  if (chosen.length === 0) {
    throw new Failure(
      `No coding agent with hooks was found on ${host}.`,
      `Name yours, as in \`beckon remote ${host} ${EXAMPLE_AGENT}\`.`,
    );
  }
  const used = chosen.flatMap(({ setup: { agent }, folders }) =>
    folders.map((folder) => ({ agent, folder })),
  );
  const ssh = {
    folder,
    profiles: distinct([...profiles, ...used]),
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
  const review = new Review(options, filesOn(host, shell, disk));
  const place = { hook: `${folder}/hook`, platform: "linux", hooksOnly: !runtime } as const;
  for (const { setup, version, folders } of chosen) {
    for (const each of folders)
      planAgent(review, withFreeFile(setup, each, disk), [each], { ...place, version }, disk);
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
      if (isSameHost) forget(home, other.host);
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
  if (changed) sayWhatIsLeft(review, ` on ${host}`);
  return { changed, exitCode: review.exitCode };
}

/**
 * The token is withdrawn even where the host is gone or its files cannot be edited. Its record then
 * stays as unfinished, so that a second run can do the rest.
 */
export async function removeHost(request: Request): Promise<Outcome> {
  const { home, route, known, options } = request;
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
  const found = ssh && (await readHost(request, SETUPS).catch(leftBehind));
  const sharers = otherClients(found?.laptops ?? [], [known]);

  const review = new Review(options, found && filesOn(host, shell, found.disk));
  if (found && !sharers) planRemovals(review, host, found.disk);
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
  if (changed && exitCode === 0) forget(home, host);
  return { changed, exitCode };
}

function planRemovals(review: Review, host: string, disk: HostDisk): void {
  for (const { setup, folders } of disk.agents) {
    for (const folder of folders) {
      for (const ofFile of setupsIn(withFreeFile(setup, folder, disk), folder, disk))
        review.add(ofFile, folder, () => remoteUninstall(ofFile, folder, host, disk));
    }
  }
}

function forget(home: string, host: string): void {
  forgetReceiptsOf(host);
  saveRemote(home, host, null);
}

/** The names of the other machines that use the host's engine; empty if there are none. */
function otherClients(laptops: HostInfo["laptops"], own: readonly Remote[]): string {
  const others = laptops.filter(({ id }) => !own.map(clientIdOf).includes(id));
  return others.map(({ name }) => name || "another machine").join(", ");
}
