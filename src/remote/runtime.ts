// What can run Beckon's remote engine on a host: something that is there, or a Bun that is copied.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { platform } from "../platform/current.ts";
import { Failure } from "../system/errors.ts";
import { run } from "../system/run.ts";
import type { Machine } from "./host-info.ts";
import { PROTOCOL } from "./protocol.ts";
import { complaintIn } from "./route.ts";

export type Runtime =
  | { kind: "beckon" | "bun"; path: string }
  /** `name` is that of the copy. With a `package`, it comes from npm; else it is this Bun. */
  | { kind: "copy"; name: string; package?: string };

const SYSTEMS = new Map([
  ["Linux", "linux"],
  ["Darwin", "darwin"],
]);
const PROCESSORS = new Map([
  ["x86_64", "x64"],
  ["aarch64", "aarch64"],
  ["arm64", "aarch64"],
]);
const DOWNLOAD_LIMIT_MS = 600_000;

/** The ways that may work, best first. */
export function runtimesFor({ beckon, bun, uname, musl }: Machine): Runtime[] {
  const [system = "", processor = ""] = uname.split(" ");
  // Beckon can read the processes of no other system.
  if (!SYSTEMS.has(system)) return [];
  const runtimes: Runtime[] = [];
  if (beckon?.protocol === `${PROTOCOL}`) runtimes.push({ kind: "beckon", path: beckon.path });
  if (bun?.version && Bun.semver.satisfies(bun.version, `^${Bun.version}`))
    runtimes.push({ kind: "bun", path: bun.path });
  if (!PROCESSORS.has(processor)) return runtimes;
  const target = `${SYSTEMS.get(system)}-${PROCESSORS.get(processor)}${musl ? "-musl" : ""}`;
  const name = `bun-${Bun.version}-${target}`;
  if (target === ownTarget()) runtimes.push({ kind: "copy", name });
  return [...runtimes, { kind: "copy", name, package: `@oven/bun-${target}` }];
}

/** Calls `use` with the path of the program to copy. */
export async function withRuntimeFile(
  { package: name }: Extract<Runtime, { kind: "copy" }>,
  use: (path: string) => Promise<void>,
): Promise<void> {
  if (!name) return use(process.execPath);
  const folder = fs.mkdtempSync(join(tmpdir(), "beckon-"));
  try {
    await use(await download(name, folder));
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Bun's installer follows the user's registry settings, and checks the package's hash. */
async function download(name: string, folder: string): Promise<string> {
  fs.writeFileSync(join(folder, "package.json"), "{}");
  const flags = ["--os=*", "--cpu=*", "--ignore-scripts"];
  const { ok, stderr } = await run([process.execPath, "add", ...flags, `${name}@${Bun.version}`], {
    cwd: folder,
    // This makes a single-file Beckon act as the Bun inside it.
    env: { BUN_BE_BUN: "1" },
    timeoutMs: DOWNLOAD_LIMIT_MS,
  });
  const path = join(folder, "node_modules", name, "bin", "bun");
  if (ok && fs.existsSync(path)) return path;
  throw new Failure(`${name} could not be fetched: ${complaintIn(stderr)}`);
}

function ownTarget(): string {
  const system = platform.name === "macos" ? "darwin" : platform.name;
  return `${system}-${process.arch === "arm64" ? "aarch64" : process.arch}`;
}
