import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { plain } from "../sessions/words.ts";
import { folderHolding, readProjectFile } from "./project-files.ts";

export interface Repository {
  /** Its name, which is the same in all of its worktrees. */
  project: string | null;
  /** The folder's name of a linked worktree. */
  worktree: string | null;
  /** Undefined where the files do not tell, and git has to be asked. */
  branch?: string | null;
}

/** The repository that holds a folder, from three small files. It never waits for a slow git. */
export async function repositoryOf(cwd: string): Promise<Repository | null> {
  const root = isAbsolute(cwd) ? await folderHolding(".git", cwd) : null;
  if (root === null) return null;
  // In a linked worktree or a submodule, `.git` is a file that names the real folder.
  const linked = /^gitdir: (.+)/.exec(await lineOf(join(root, ".git")))?.[1];
  const gitFolder = resolve(root, linked ?? ".git");
  const head = await lineOf(join(gitFolder, "HEAD"));
  // As for git, it is no repository without a HEAD. A sandbox can leave empty `.git` folders.
  if (!head) return dirname(root) === root ? null : repositoryOf(dirname(root));
  const common = await lineOf(join(gitFolder, "commondir"));
  const branch = branchOf(head);
  if (common) {
    const project = plain(nameOf(resolve(gitFolder, common)));
    return { project, worktree: plain(basename(root)), ...branch };
  }
  // A home folder that is kept in git is not the project of everything below it.
  const project = root === homedir() ? null : plain(basename(root));
  return { project, worktree: null, ...branch };
}

/** "shop", for shop/.git, shop/.bare and shop.git. */
function nameOf(commonFolder: string): string {
  const name = basename(commonFolder);
  return name.startsWith(".") ? basename(dirname(commonFolder)) : name.replace(/\.git$/, "");
}

function branchOf(head: string): Pick<Repository, "branch"> {
  const name = /^ref: refs\/heads\/(.+)/.exec(head)?.[1];
  // A repository in the reftable format keeps this placeholder in HEAD.
  if (name === ".invalid") return {};
  return { branch: name ? plain(name) : null };
}

async function lineOf(path: string): Promise<string> {
  return (await readProjectFile(path)).trim();
}
