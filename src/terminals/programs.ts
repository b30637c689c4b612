// Running the programs of multiplexers, terminals and desktops, and reading their replies.
import { existsSync, readlinkSync } from "node:fs";
import * as z from "zod/mini";
import { platform } from "../platform/current.ts";
import { parseJson } from "../system/encoding.ts";
import { Failure } from "../system/errors.ts";
import type { ProcessInfo } from "../system/processes.ts";
import { type RunOptions, run } from "../system/run.ts";

/** The short names of the servers behind a login from another machine. */
export const REMOTE_LOGIN = /^(sshd|dropbear|mosh-server|tailscaled|etterminal)/;

/** A title or a class in a reply. One that is missing or null reads as empty. */
export const textField = z.catch(z.string(), "");

/** What a program prints; a Failure with its complaint if it fails. */
export async function output(command: readonly string[], options?: RunOptions): Promise<string> {
  const { ok, stdout, stderr, missing } = await run(command, options);
  if (ok) return stdout;
  if (missing) throw new Failure(stderr, `Put ${command[0]} on the PATH that Beckon starts with.`);
  throw new Failure(`${command[0]} failed: ${(stderr || stdout).trim().split("\n")[0]}`);
}

/** The system knows which program handles a link, and the user's BROWSER does not. */
export async function openLink(link: string): Promise<boolean> {
  const [open] = platform.openers(link, { ...process.env, BROWSER: undefined });
  return open !== undefined && (await run(open)).ok;
}

/** Those items of a list, or of its JSON text, that fit the schema. */
export function itemsOf<T>(schema: z.ZodMiniType<T>, list: unknown): T[] {
  const value = typeof list === "string" ? parseJson(list) : list;
  return Array.isArray(value) ? value.flatMap((item) => schema.safeParse(item).data ?? []) : [];
}

/**
 * The server's own program, where the system tells. That one speaks the server's protocol, and
 * need not be on a login item's PATH.
 */
export function programOf(server: ProcessInfo | undefined, name: string): string {
  const path = linkTarget(`/proc/${server?.pid}/exe`);
  return path.endsWith(`/${name}`) && existsSync(path) ? path : name;
}

/** Empty if there is no such link. */
export function linkTarget(link: string): string {
  try {
    return readlinkSync(link);
  } catch {
    return "";
  }
}

/** The one answer, where several would be a guess. */
export function only<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}
