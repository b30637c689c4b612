// One host can answer to several names, such as `devbox` and `dev@10.0.0.7`. Linked under two, each
// of its agents would count twice.
import { Failure } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import { clientIdOf, type SshRemote } from "./hosts.ts";
import { routeOf } from "./route.ts";
import { type Shell, shellOn } from "./shell.ts";

export interface OtherName {
  remote: SshRemote;
  /** False for a host that was only cloned from that one, with Beckon's folder in it. */
  isSameHost: boolean;
}

/** Those of `remotes` that have left their mark in `folder`, on the host of `shell`. */
export async function otherNames(
  shell: Shell,
  folder: string,
  remotes: readonly SshRemote[],
): Promise<OtherName[]> {
  if (remotes.length === 0) return [];
  const marks = await shell(`cd ${quoteSh(folder)} 2>/dev/null || exit 0
for id in ${remotes.map(clientIdOf).join(" ")}; do
  if [ -f laptops/$id ] || grep -qsF /$id endpoint.json; then echo $id; fi
done`);
  const marked = remotes.filter((remote) => marks.includes(clientIdOf(remote)));
  return Promise.all(
    marked.map(async (remote) => ({ remote, isSameHost: await sees(remote, shell, folder) })),
  );
}

/** Whether a new file in `folder` shows on `remote`. With no answer, its mark there decides. */
async function sees(remote: SshRemote, shell: Shell, folder: string): Promise<boolean> {
  const name = `probe-${crypto.randomUUID()}`;
  await shell(`: >${quoteSh(`${folder}/${name}`)}`);
  try {
    return (await shellOn(routeOf(remote))(`ls ${quoteSh(remote.ssh.folder)} || :`)).includes(name);
  } catch (error) {
    if (error instanceof Failure) return true;
    throw error;
  } finally {
    await shell(`rm -f ${quoteSh(`${folder}/${name}`)}`);
  }
}
