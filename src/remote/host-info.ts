import * as z from "zod/mini";
import { parseVersion } from "../setup/plan.ts";
import { parseJson } from "../system/encoding.ts";
import { Failure } from "../system/errors.ts";
import type { Profile } from "./hosts.ts";
import type { Shell } from "./shell.ts";

/** What decides how the remote engine can run on a host. */
export interface Machine {
  /** What `uname -sm` prints. */
  uname: string;
  musl: boolean;
  /** A PATH that holds the user's usual folders of programs. */
  path: string;
  beckon: { path: string; protocol: string } | null;
  bun: { path: string; version: string | null } | null;
  /** The files that an earlier set-up has copied. */
  copies: string[];
  /** Beckon has no folder there yet. */
  isNew: boolean;
  /** An earlier set-up has put an engine there. */
  hasEngine: boolean;
}

export interface HostInfo {
  /** Where Beckon's own files go. */
  folder: string;
  hasCurl: boolean;
  machine: Machine;
  /** The machines that have been linked to its engine in the last 30 days. */
  laptops: { id: string; name: string }[];
  /** The folders that hold its hooks, whichever of those machines put them there. */
  profiles: Profile[];
}

// A command through ssh gets none of the PATH that an interactive shell builds.
const PRELUDE = `
for bin in /usr/local/bin /opt/homebrew/bin "$HOME"/.nvm/versions/node/*/bin \\
  "$HOME/.npm-global/bin" "$HOME/.bun/bin" "$HOME/.local/bin"; do
  case :$PATH: in *:"$bin":*) ;; *) PATH=$bin:$PATH ;; esac
done
hex() { od -An -v -tx1 | tr -d ' \\n'; }
row() { printf '%s\\0' "$@" | hex; echo; }`;

const QUESTIONS = `
own=$HOME/.beckon-remote
row "$HOME" "$(command -v curl)" "$(cat "$own/profiles.json" 2>/dev/null)" \\
  "$(cd "$own/laptops" 2>/dev/null && find . -type f -mtime -30 |
    while read -r id; do echo "\${id#./} $(cat "$id")"; done)"
row "$(uname -sm)" "$(ldd --version 2>&1 | grep -i musl)" "$PATH" \\
  "$(command -v beckon)" "$(beckon far-end protocol 2>/dev/null)" \\
  "$(command -v bun)" "$(bun --version 2>/dev/null)" \\
  "$(ls "$own/program" 2>/dev/null)" "$(ls -d "$own" 2>/dev/null)" \\
  "$(ls "$own/run" "$own/previous" 2>/dev/null)"`;

const profilesSchema = z.catch(z.record(z.string(), z.array(z.string())), {});

/** Runs a script that answers with `row FIELD...`. A file's `hex` may follow a row's, after a comma. */
export async function askFor(
  shell: Shell,
  script: string,
): Promise<{ fields: string[]; content: Buffer | null }[]> {
  const lines = (await shell(`${PRELUDE}\n${script}`)).split("\n");
  return lines.map((line) => {
    const [fields = "", content = null] = line.split(",").map((hex) => Buffer.from(hex, "hex"));
    return { fields: String(fields).split("\0"), content: content || null };
  });
}

/** Reads the host, and changes nothing there. */
export async function readHostInfo(shell: Shell): Promise<HostInfo> {
  const [head, system] = await askFor(shell, QUESTIONS);
  const [home = "", curl, profiles = "", laptops = ""] = head?.fields ?? [];
  if (!home.startsWith("/"))
    throw new Failure(
      "The host did not tell its home folder.",
      "It needs HOME to be set, and the POSIX tools od and tr.",
    );
  return {
    folder: `${home.replace(/\/$/, "")}/.beckon-remote`,
    hasCurl: !!curl,
    machine: machineIn(system?.fields ?? []),
    laptops: [...laptops.matchAll(/^(\w+) (.*)$/gm)].map(([, id = "", name = ""]) => ({
      id,
      name,
    })),
    profiles: Object.entries(profilesSchema.parse(parseJson(profiles))).flatMap(
      ([agent, folders]) => folders.map((folder) => ({ agent, folder })),
    ),
  };
}

function machineIn(fields: readonly string[]): Machine {
  const [
    uname = "",
    musl,
    path = "",
    beckon,
    protocol = "",
    bun,
    version = "",
    copies = "",
    folder,
    launchers,
  ] = fields;
  return {
    uname,
    musl: Boolean(musl),
    path,
    beckon: beckon ? { path: beckon, protocol } : null,
    bun: bun ? { path: bun, version: parseVersion(version) } : null,
    copies: copies.split("\n"),
    isNew: !folder,
    hasEngine: Boolean(launchers),
  };
}
