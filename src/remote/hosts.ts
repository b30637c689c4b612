import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { decodeText, parseJson } from "../system/encoding.ts";
import { Failure } from "../system/errors.ts";
import { readSmall, writePrivate } from "../system/files.ts";

/**
 * A name of ssh's config, or [user@]address. It cannot begin with a dash, so ssh never takes it for
 * an option.
 */
export const HOST_SHAPE = /^\w[\w.@:-]{0,199}$/;

const pipeSchema = z.object({
  /** It runs on the host the program that is named after it. */
  command: z.array(z.string()),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
});

const remoteSchema = z.object({
  host: z.string().check(z.regex(HOST_SHAPE)),
  token: z.string().check(z.regex(/^[\w-]{32,}$/)),
  /** Absent where the user took only a token, and brings the hooks here by a route of their own. */
  ssh: z.optional(
    z.object({
      /** Beckon's private folder on that side. */
      folder: z.string(),
      /** The agents' folders that hold its hooks. */
      profiles: z.array(z.object({ agent: z.string(), folder: z.string() })),
      /** False where the host sends hooks alone. Absent for one that the first release set up. */
      engine: z.optional(z.boolean()),
      /** The Beckon that set it up. Absent for 0.1.0. */
      version: z.optional(z.string()),
      /** Stands in for ssh. */
      pipe: z.optional(pipeSchema),
      config: z.optional(z.string()),
      /**
       * ssh-agent's socket at set-up, since a login item starts the watcher without the shell's
       * variables.
       */
      authSocket: z.optional(z.string()),
    }),
  ),
});
const fileSchema = z.object({
  remotes: z.array(remoteSchema),
  /** Hosts with no link, on which a set-up or a removal that broke off may have left something. */
  unfinished: z.optional(z.array(remoteSchema)),
});

export type Pipe = z.output<typeof pipeSchema>;
export type Remote = z.output<typeof remoteSchema>;
export type SshRemote = Remote & { ssh: NonNullable<Remote["ssh"]> };
export type Profile = SshRemote["ssh"]["profiles"][number];

export const isReachable = (remote: Remote): remote is SshRemote => remote.ssh !== undefined;

export const readRemotes = (home: string): Remote[] => readFile(home).remotes;
export const readUnfinished = (home: string): Remote[] => readFile(home).unfinished ?? [];

function readFile(home: string): z.output<typeof fileSchema> {
  const path = join(home, "remotes.json");
  if (!existsSync(path)) return { remotes: [] };
  const parsed = fileSchema.safeParse(parseJson(decodeText(readSmall(path) ?? new Uint8Array())));
  if (parsed.success) return parsed.data;
  throw new Failure(
    `${path} is damaged.`,
    "Delete it, and run `beckon remote HOST` again for each host.",
  );
}

/** Replaces the host's record, or with null removes it. */
export function saveRemote(
  home: string,
  host: string,
  remote: Remote | null,
  list: "remotes" | "unfinished" = "remotes",
): void {
  const file = readFile(home);
  const others = (all: Remote[] = []): Remote[] => all.filter((other) => other.host !== host);
  const lists = { remotes: others(file.remotes), unfinished: others(file.unfinished) };
  const place = file[list]?.findIndex((other) => other.host === host) ?? -1;
  if (remote) lists[list].splice(place < 0 ? lists[list].length : place, 0, remote);
  writePrivate(join(home, "remotes.json"), `${JSON.stringify(lists, null, 2)}\n`);
}

export const newToken = (): string =>
  Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString("base64url");
export const digestOf = (token: string): string => Bun.CryptoHasher.hash("sha256", token, "hex");

/**
 * Named after the token, so that two watchers with one remote account never take each other's
 * socket.
 */
export function socketOf({ token, ssh }: SshRemote): string {
  return `${ssh.folder}/${clientIdOf({ token })}`;
}

/** The file on the host that says that this machine uses its engine, and when it last did. */
export function clientFileOf(remote: SshRemote): string {
  return `${remote.ssh.folder}/laptops/${clientIdOf(remote)}`;
}

export function clientIdOf({ token }: Pick<Remote, "token">): string {
  return digestOf(token).slice(0, 8);
}
