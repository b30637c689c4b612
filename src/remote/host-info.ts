import type { AgentSetup } from "../agents/agent-setup.ts";
import { parseVersion } from "../setup/plan.ts";
import { MAX_SETTINGS_BYTES } from "../setup/profiles.ts";
import { Failure } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import type { Shell } from "./shell.ts";

/** One agent's folder on the host, and the file in it that takes the hooks. */
export interface Profile {
  setup: AgentSetup;
  folder: string;
  file: string;
  /** The agent's folder or its program is there. */
  detected: boolean;
  version: string | null;
  /** Null for a missing file. */
  bytes: Buffer | null;
  /** What `cksum` printed, by which a later write sees that the file is still the same. */
  checksum: string;
  readOnly: boolean;
  /** Why the file cannot be edited. */
  fault: string | null;
}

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
  profiles: Profile[];
}

const SECOND_NAME = "beckon-remote";

// A command through ssh gets none of the PATH that an interactive shell builds.
const PRELUDE = `
for bin in /usr/local/bin /opt/homebrew/bin "$HOME"/.nvm/versions/node/*/bin \\
  "$HOME/.npm-global/bin" "$HOME/.bun/bin" "$HOME/.local/bin"; do
  case :$PATH: in *:"$bin":*) ;; *) PATH=$bin:$PATH ;; esac
done
hex() { od -An -v -tx1 | tr -d ' \\n'; printf ,; }
field() { printf %s "$1" | hex; }
profile() {
  folder=$2 file=$2/$3 program=$(command -v "$4") fault=
  case $folder in '~'/*) folder=$HOME\${folder#?} file=$HOME\${file#?} ;; esac
  field "$1"; field "$folder"
  field "$([ -d "$folder" ] && echo yes)$program"
  field "$([ -n "$5" ] && [ -n "$program" ] && "$program" --version 2>/dev/null)"
  if [ ! -e "$file" ]; then [ -L "$file" ] && fault="it is a link to a file that does not exist"
  elif [ ! -f "$file" ] || [ ! -r "$file" ]; then fault="it is not a regular file that can be read"
  elif [ $(wc -c <"$file") -gt ${MAX_SETTINGS_BYTES} ]; then
    fault="it is larger than ${MAX_SETTINGS_BYTES >> 20} MB"
  fi
  field "$fault"
  if [ -z "$fault" ] && [ -e "$file" ]; then
    field "$(cksum <"$file")"; hex <"$file"
    case $(ls -ldL "$file") in ??w*) [ -w "$file" ] || field read-only ;; *) field read-only ;; esac
  fi
  echo
}
field "$HOME"; field "$(command -v curl)"
field "$(cd "$HOME/.beckon-remote/laptops" 2>/dev/null && find . -type f -mtime -30 |
  while read -r id; do echo "\${id#./} $(cat "$id")"; done)"
echo
field "$(uname -sm)"; field "$(ldd --version 2>&1 | grep -i musl)"; field "$PATH"
field "$(command -v beckon)"; field "$(beckon far-end protocol 2>/dev/null)"
field "$(command -v bun)"; field "$(bun --version 2>/dev/null)"
field "$(ls "$HOME/.beckon-remote/program" 2>/dev/null)"
field "$(ls -d "$HOME/.beckon-remote" 2>/dev/null)"
field "$(cd "$HOME/.beckon-remote" 2>/dev/null && ls run previous 2>/dev/null)"
echo`;

/** Reads the host, and changes nothing there. `remembered` are folders of an earlier set-up. */
export async function readHostInfo(
  shell: Shell,
  setups: readonly AgentSetup[],
  remembered: readonly { agent: string; folder: string }[],
): Promise<HostInfo> {
  const variants = setups.flatMap((setup) => [setup, ...besideOwnBeckon(setup)]);
  const calls = variants.flatMap((setup, index) => {
    const { agent, hooks, programs } = setup;
    if (!hooks) return [];
    const folders = [
      currentFolder(setup),
      ...remembered.flatMap((old) => (old.agent === agent ? quoteSh(old.folder) : [])),
    ];
    const versioned = "since" in hooks ? "versioned" : "";
    const rest = `${quoteSh(hooks.file)} ${quoteSh(programs[0] ?? agent)} ${versioned}`;
    return folders.map((folder) => `profile ${index} ${folder} ${rest}`);
  });
  const [head = [], system = [], ...rows] = (await shell([PRELUDE, ...calls].join("\n")))
    .split("\n")
    .map((line) => line.split(",").map((field) => Buffer.from(field, "hex")));
  const [home = "", curl, laptops = ""] = head.map(String);
  if (!home.startsWith("/"))
    throw new Failure(
      "The host did not tell its home folder.",
      "It needs sh and the POSIX tools od and tr.",
    );

  const profiles = rows.flatMap((row): Profile | [] => {
    const [index, folder = "", detected, version = "", fault, checksum = "", , readOnly] =
      row.map(String);
    const setup = index ? variants[Number(index)] : undefined;
    if (!setup) return [];
    return {
      setup,
      folder,
      file: `${folder}/${setup.hooks?.file}`,
      detected: !!detected,
      version: parseVersion(version),
      bytes: checksum ? (row[6] ?? null) : null,
      checksum,
      readOnly: !!readOnly,
      fault: fault || null,
    };
  });
  const distinct = new Map(profiles.map((profile) => [profile.file, profile]));
  return {
    folder: `${home.replace(/\/$/, "")}/.beckon-remote`,
    hasCurl: !!curl,
    machine: machineIn(system.map(String)),
    laptops: [...laptops.matchAll(/^(\w+) (.*)$/gm)].map(([, id = "", name = ""]) => ({
      id,
      name,
    })),
    profiles: withOneFileEach([...distinct.values()]),
  };
}

export function holdsOurHooks({ bytes }: Profile): boolean {
  const mark = ".beckon-remote";
  return bytes !== null && (bytes.includes(mark) || bytes.includes(mark, 0, "utf16le"));
}

/** Where Beckon has a whole file to itself, the same set-up under a second name. */
function besideOwnBeckon(setup: AgentSetup): AgentSetup[] {
  const { hooks } = setup;
  const file = hooks?.file.replace(/(^|\/)beckon\./, `$1${SECOND_NAME}.`);
  return hooks && file && file !== hooks.file ? [{ ...setup, hooks: { ...hooks, file } }] : [];
}

/**
 * The second name is used only where a Beckon that the host runs for itself has taken the first.
 */
function withOneFileEach(profiles: readonly Profile[]): Profile[] {
  const groups = Map.groupBy(profiles, ({ setup, folder }) => `${setup.agent} ${folder}`);
  return [...groups.values()].flatMap(([first, second]) => {
    const isTaken = first?.bytes && !holdsOurHooks(first);
    return (second && (second.bytes || isTaken) ? second : first) ?? [];
  });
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

/** A shell word for the folder that the agent would use there. */
function currentFolder({ folder, override }: AgentSetup): string {
  if (!override) return `"$HOME/${folder}"`;
  const { variable, below } = override;
  const overridden = `$${variable}${below ? `/${below}` : ""}`;
  return `"$([ -n "$${variable}" ] && printf %s "${overridden}" || printf %s "$HOME/${folder}")"`;
}
