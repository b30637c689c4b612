import { plain } from "../sessions/words.ts";
import { run } from "../system/run.ts";
import type { Repository } from "./repository.ts";

export interface GitState {
  branch: string | null;
  changes: number | null;
}

const UNTRACKED = "status.showuntrackedfiles";

/**
 * The branch and the number of uncommitted files. It takes no lock, and nothing that the repository
 * configures is run.
 */
export async function gitState(cwd: string, repository: Repository | null): Promise<GitState> {
  const uncounted = { branch: repository?.branch ?? null, changes: null };
  if (!repository) return uncounted;
  const wanted = `^(filter\\.|${UNTRACKED}$)`;
  const listed = await git(cwd, ["config", "-z", "--name-only", "--get-regexp", wanted], []);
  if (listed.code !== 0 && listed.code !== 1) return uncounted;
  const keys = listed.stdout.split("\0");
  // To compare a file, git runs the filter that the repository names for it. Each one has to be
  // switched off by name.
  const filterKeys = keys.filter((key) => key.startsWith("filter."));
  const filters = new Set(filterKeys.map((key) => key.slice(0, key.lastIndexOf("."))));
  const off = [...filters].flatMap((filter): Setting[] => [
    [`${filter}.clean`, ""],
    [`${filter}.process`, ""],
    [`${filter}.required`, "false"],
  ]);
  const flags = [
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    // Each file in a new folder counts, unless the user has said how untracked files are listed.
    ...(keys.includes(UNTRACKED) ? [] : ["--untracked-files=all"]),
    "--ignore-submodules=dirty",
  ];
  const status = await git(cwd, ["status", ...flags], off);
  if (!status.ok) return uncounted;
  const records = status.stdout.split("\0").filter(Boolean);
  const head = records
    .find((record) => record.startsWith("# branch.head "))
    ?.slice("# branch.head ".length);
  return {
    branch: head && head !== "(detached)" ? plain(head) : null,
    changes: records.filter((record) => !record.startsWith("# ")).length,
  };
}

type Setting = [key: string, value: string];

function git(cwd: string, args: string[], settings: Setting[]): ReturnType<typeof run> {
  // Given with `-c`, a name with "=" in it would be split. A git before 2.31 refuses this flag,
  // and so runs no filter either.
  const overrides = settings.map(([key], index) => `--config-env=${key}=BECKON_GIT_${index}`);
  const values = Object.fromEntries(
    settings.map(([, value], index) => [`BECKON_GIT_${index}`, value]),
  );
  const fixed = [
    "--no-optional-locks",
    "--no-pager",
    "-c",
    "core.fsmonitor=",
    "-c",
    "core.hooksPath=/dev/null",
  ];
  const env = {
    ...values,
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
  };
  return run(["git", "-C", cwd, ...fixed, ...overrides, ...args], { env, timeoutMs: 2000 });
}
