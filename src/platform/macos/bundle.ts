// An application bundle under Beckon's name and icon, signed ad hoc with the system's own codesign.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import logo from "../../../icons/beckon.png" with { type: "file" };
import { readText, writePrivate } from "../../system/files.ts";
import { type RunResult, run } from "../../system/run.ts";
import { type Plist, plistLines } from "./plist.ts";

const CODESIGN_LIMIT_MS = 60_000;

export interface Bundle {
  path: string;
  id: string;
  /** The program to copy in, and its name in Contents/MacOS. */
  program: { source: string; name: string };
  /** Further entries of Info.plist. */
  info: Plist;
  /** Further files of Contents/Resources. */
  resources?: Record<string, string>;
  /** What else makes an installed bundle outdated when it changes. */
  revision?: number;
  /** Runs the signed program, and throws if it does not work. */
  check(program: string): Promise<void>;
}

export function programIn(bundle: string, name: string): string {
  return join(bundle, "Contents", "MacOS", name);
}

/**
 * Makes the bundle, unless a sound and current one is there: macOS asks the user again whenever the bytes of
 * such a bundle change. True if it is new. If a step fails, it throws and leaves only a sound one.
 */
export async function ensureBundle(bundle: Bundle): Promise<boolean> {
  const isSound = fs.existsSync(bundle.path) && (await isSigned(bundle.path));
  if (isSound && isCurrent(bundle)) return false;
  if (!isSound) fs.rmSync(bundle.path, { recursive: true, force: true });
  fs.mkdirSync(dirname(bundle.path), { recursive: true, mode: 0o700 });
  const scratch = fs.mkdtempSync(join(dirname(bundle.path), "draft-"));
  const draft = join(scratch, basename(bundle.path));
  try {
    writeContents(draft, bundle);
    // This also drops the hardened runtime, under which Apple events are refused with no dialog.
    const { ok, stderr } = await codesign(
      "--force",
      "--sign",
      "-",
      "--identifier",
      bundle.id,
      draft,
    );
    if (!ok) throw new Error(`codesign failed: ${stderr.trim().split("\n").at(-1)}`);
    if (!(await isSigned(draft))) throw new Error("codesign does not accept its own signature");
    await bundle.check(programIn(draft, bundle.program.name));
    fs.rmSync(bundle.path, { recursive: true, force: true });
    fs.renameSync(draft, bundle.path);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  return true;
}

export function isCurrent(bundle: Bundle): boolean {
  return readText(join(bundle.path, "Contents", "Info.plist")) === infoOf(bundle);
}

/** Its version follows from what it holds, so that no change can be left out of an upgrade. */
function infoOf({ id, program, info, resources, revision }: Bundle): string {
  const entries: Plist = {
    CFBundleIdentifier: id,
    CFBundleName: "Beckon",
    CFBundleDisplayName: "Beckon",
    CFBundleExecutable: program.name,
    CFBundleIconFile: "Beckon",
    CFBundlePackageType: "APPL",
    CFBundleInfoDictionaryVersion: "6.0",
    CFBundleShortVersionString: "1.0",
    CFBundleVersion: `${Bun.hash.crc32(JSON.stringify([info, resources, revision]))}`,
    LSUIElement: true,
    ...info,
  };
  return `${plistLines(entries).join("\n")}\n`;
}

function writeContents(folder: string, bundle: Bundle): void {
  const { program, resources } = bundle;
  writePrivate(join(folder, "Contents", "Info.plist"), infoOf(bundle));
  const files = { "Beckon.icns": icnsOf(fs.readFileSync(logo)), ...resources };
  for (const [name, content] of Object.entries(files))
    writePrivate(join(folder, "Contents", "Resources", name), content);
  // Only the bytes are copied: codesign refuses some extended attributes, and a download has one.
  writePrivate(programIn(folder, program.name), fs.readFileSync(program.source), 0o700);
}

/** An icon file with one picture: "ic08" holds a PNG of 256 pixels. */
function icnsOf(png: Buffer): Buffer {
  const chunk = (type: string, content: Buffer) => {
    const head = Buffer.alloc(8, type);
    head.writeUInt32BE(head.length + content.length, 4);
    return Buffer.concat([head, content]);
  };
  return chunk("icns", chunk("ic08", png));
}

async function isSigned(bundle: string): Promise<boolean> {
  return (await codesign("--verify", "--strict", bundle)).ok;
}

function codesign(...args: string[]): Promise<RunResult> {
  return run(["codesign", ...args], { timeoutMs: CODESIGN_LIMIT_MS });
}
