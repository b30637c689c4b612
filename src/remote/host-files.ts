// Reads the agents' settings on a host. They are held in memory only, since they may contain keys.
import { posix } from "node:path";
import type { AgentSetup } from "../agents/agent-setup.ts";
import { MAX_SETTINGS_BYTES } from "../setup/edit-text.ts";
import { parseVersion } from "../setup/plan.ts";
import { dependsOnVersion } from "../setup/plan-agent.ts";
import type { Disk } from "../system/disk.ts";
import { Failure } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import { askFor } from "./host-info.ts";
import type { Profile } from "./hosts.ts";
import type { Shell } from "./shell.ts";

export interface HostAgent {
  setup: AgentSetup;
  /** Its program or one of its folders is there. */
  detected: boolean;
  version: string | null;
  /** The folder that it would use now, and those of earlier set-ups that are still there. */
  folders: string[];
}

export interface HostFile {
  /** Null for a missing file. */
  bytes: Buffer | null;
  /** What `cksum` printed, by which a later write sees that the file is still the same. */
  checksum: string;
  readOnly: boolean;
  /** Why the file cannot be edited. */
  fault: string;
  /** The nearest folder above it that exists. */
  existing: string;
}

export interface HostDisk extends Disk {
  agents: HostAgent[];
  files: ReadonlyMap<string, HostFile>;
}

const FUNCTIONS = `
agent() {
  name=$1 versioned=$2 program=
  shift 2
  for each; do [ -n "$program" ] || program=$(command -v "$each"); done
  row agent "$name" "$program" \\
    "$([ -n "$versioned" ] && [ -n "$program" ] && cd && "$program" --version 2>/dev/null)"
}
real() { [ ! -e "$1" ] || row real "$1" "$(readlink -f "$1" 2>/dev/null)"; }
folder() {
  folder=$2
  case $folder in '~'/*) folder=$HOME\${folder#?} ;; esac
  [ -d "$folder" ] || [ "$1" = current ] || return 0
  row folder "$name" "$folder" "$([ -d "$folder" ] && echo exists)"
  real "$folder"
  shift 2
  for each; do file "$folder/$each"; real "$folder/$each"; done
}
file() {
  fault= existing=\${1%/*}
  while [ -n "$existing" ] && [ ! -d "$existing" ]; do
    case $existing in */*) existing=\${existing%/*} ;; *) existing= ;; esac
  done
  if [ ! -e "$1" ]; then [ -L "$1" ] && fault="it is a link to a file that does not exist"
  elif [ ! -f "$1" ] || [ ! -r "$1" ]; then fault="it is not a regular file that can be read"
  elif [ $(wc -c <"$1") -gt ${MAX_SETTINGS_BYTES} ]; then
    fault="it is larger than ${MAX_SETTINGS_BYTES >> 20} MB"
  fi
  if [ -n "$fault" ] || [ ! -e "$1" ]; then row file "$1" "$existing" "$fault"; return; fi
  mode=read-only
  case $(ls -ldL "$1") in ??w*) [ -w "$1" ] && mode= ;; esac
  printf '%s\\0' file "$1" "$existing" "" "$(cksum <"$1")" "$mode" | hex
  printf ,; hex <"$1"; echo
}`;

/** Changes nothing there. `remembered` are the folders of earlier set-ups. */
export async function readHostFiles(
  shell: Shell,
  setups: readonly AgentSetup[],
  remembered: readonly Profile[],
): Promise<HostDisk> {
  const calls = setups.flatMap((setup) => (setup.hooks ? callsFor(setup, remembered) : []));
  const rows = await askFor(shell, [FUNCTIONS, ...calls].join("\n"));
  const agents = new Map<string, HostAgent>();
  const files = new Map<string, HostFile>();
  const realPaths = new Map<string, string>();
  for (const { fields, content } of rows) {
    const [kind, name = "", first = "", second = "", checksum = "", mode] = fields;
    const setup = setups.find(({ agent }) => agent === name);
    const agent = agents.get(name);
    if (kind === "agent" && setup)
      agents.set(name, { setup, detected: !!first, version: parseVersion(second), folders: [] });
    else if (kind === "folder" && agent) {
      agent.folders = [...new Set([...agent.folders, first])];
      agent.detected ||= !!second;
    } else if (kind === "real" && first) realPaths.set(name, first);
    else if (kind === "file") {
      const file = { bytes: content, existing: first, fault: second, checksum, readOnly: !!mode };
      files.set(posix.normalize(name), file);
    }
  }
  return {
    agents: [...agents.values()],
    files,
    join: posix.join,
    realPath: (path) => realPaths.get(path) ?? path,
    read(path) {
      const file = files.get(path);
      if (file?.fault) throw new Failure(file.fault);
      return file?.bytes ?? null;
    },
  };
}

export function holdsOurHooks(bytes: Buffer | null | undefined): boolean {
  const mark = ".beckon-remote";
  return !!bytes && (bytes.includes(mark) || bytes.includes(mark, 0, "utf16le"));
}

/**
 * Where Beckon has a whole file to itself, it takes a second name if the first is taken, as by a
 * Beckon that the host runs for itself.
 */
export function withFreeFile(setup: AgentSetup, folder: string, { files }: HostDisk): AgentSetup {
  const { hooks } = setup;
  if (!hooks) return setup;
  const file = secondNameOf(hooks.file);
  const [first, second] = [hooks.file, file].map((name) => files.get(posix.join(folder, name)));
  const isTaken = first?.bytes && !holdsOurHooks(first.bytes);
  return isTaken || holdsOurHooks(second?.bytes) ? { ...setup, hooks: { ...hooks, file } } : setup;
}

function secondNameOf(file: string): string {
  return file.replace(/(^|\/)beckon\./, "$1beckon-remote.");
}

function callsFor(setup: AgentSetup, remembered: readonly Profile[]): string[] {
  const { agent, programs } = setup;
  const names = filesOf(setup).map(quoteSh).join(" ");
  const versioned = dependsOnVersion(setup) ? "yes" : "''";
  const earlier = remembered.filter((profile) => profile.agent === agent);
  return [
    `agent ${agent} ${versioned} ${programs.map(quoteSh).join(" ")}`,
    `folder current ${currentFolder(setup)} ${names}`,
    ...earlier.map(({ folder }) => `folder earlier ${quoteSh(folder)} ${names}`),
  ];
}

/** All that planning reads in a profile. */
function filesOf({ hooks }: AgentSetup): string[] {
  if (!hooks) return [];
  const more = hooks.shape === "plugin" ? [] : [hooks.overriddenBy, hooks.trustFile];
  const names = [hooks.file, secondNameOf(hooks.file), ...more];
  return [...new Set(names)].filter((name) => name !== undefined);
}

/** A shell word for the folder that the agent would use there. */
function currentFolder({ folder, override }: AgentSetup): string {
  if (!override) return `"$HOME/${folder}"`;
  const { variable, below } = override;
  const overridden = `$${variable}${below ? `/${below}` : ""}`;
  return `"$([ -n "$${variable}" ] && printf %s "${overridden}" || printf %s "$HOME/${folder}")"`;
}
