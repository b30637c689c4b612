import { EXAMPLE_AGENT, SETUPS } from "../agents/catalog.ts";
import { namedAgents } from "../setup/detect.ts";
import { Review, say } from "../setup/review.ts";
import { Failure } from "../system/errors.ts";
import {
  machineOf,
  ownFilesScript,
  remoteInstall,
  remoteUninstall,
  removeOwnFilesScript,
} from "./edits.ts";
import { newToken, type Remote, type SshRemote, saveRemote, socketOf } from "./hosts.ts";
import { shellOn } from "./shell.ts";
import { survey } from "./survey.ts";

export interface Request {
  home: string;
  host: string;
  known: Remote | undefined;
  agents: string[];
  config: string | undefined;
  /** `yes` and `dry-run`. */
  options: Readonly<Record<string, unknown>>;
}

export interface Outcome {
  changed: boolean;
  exitCode: number;
}

// macOS allows 104 bytes, and the tunnel adds seven to the name that the hooks know.
const MOST_SOCKET_BYTES = 96;

/**
 * Shows what would change on the host, asks, and does it. Running it again brings the hook there up
 * to date.
 */
export async function addHost({
  home,
  host,
  known,
  agents,
  config,
  options,
}: Request): Promise<Outcome> {
  const shell = shellOn(host, config);
  const remembered = known?.ssh?.profiles ?? [];
  const { folder, hasCurl, profiles } = await survey(
    shell,
    agents.length > 0 ? namedAgents(agents) : SETUPS,
    remembered,
  );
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
  const ssh = { folder, profiles: used, config, authSocket: process.env.SSH_AUTH_SOCK };
  const remote: SshRemote = { host, token: known?.token ?? newToken(), ssh };
  if (
    Buffer.byteLength(socketOf(remote)) > MOST_SOCKET_BYTES ||
    /[:%$"\\[\]\p{Cc}]/u.test(folder)
  ) {
    throw new Failure(
      `ssh cannot forward a socket in the home folder on ${host}.`,
      'Its path must be short, and free of : % $ " \\ [ ].',
    );
  }

  say(`On ${host}:`);
  const review = new Review(options, machineOf(host, shell, chosen));
  for (const profile of chosen) {
    const { setup, version } = profile;
    if (setup.hooks && "since" in setup.hooks && !version)
      say(`${setup.label}'s version cannot be read, so its newer events are left out.`);
    review.add(setup, profile.folder, () => remoteInstall(profile, folder));
  }
  review.also(
    `Write the hook and this host's token to ${folder}, and keep a tunnel to it.`,
    async () => {},
  );
  const changed = await review.carryOut(async () => {
    await shell(ownFilesScript(remote));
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
    console.error(`${error.message}\nThe hooks on ${host} stay. Without a tunnel they do nothing.`);
    return null;
  };
  const found = ssh && (await survey(shell, SETUPS, ssh.profiles).catch(leftBehind));
  // Hooks that name another folder are those of a Beckon that runs on the host itself.
  const ours =
    found?.profiles.filter(
      ({ bytes }) =>
        bytes?.includes(".beckon-remote") || bytes?.includes(".beckon-remote", 0, "utf16le"),
    ) ?? [];

  const review = new Review(options, machineOf(host, shell, ours));
  for (const profile of ours)
    review.add(profile.setup, profile.folder, () => remoteUninstall(profile, host));
  if (ssh && found) {
    review.also(
      `Remove ${ssh.folder} on ${host}.`,
      async () => void (await shell(removeOwnFilesScript({ ...known, ssh }))),
    );
  }
  review.also(`Withdraw the token of ${host}.`, async () => {});
  const changed = await review.carryOut(() => saveRemote(home, host, null));
  return { changed, exitCode: found === null ? 1 : review.exitCode };
}
