// What one status file says.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Status } from "../../sessions/signal.ts";
import { listFolder } from "../../system/files.ts";
import { flag, maybe, path, text, time, word } from "../fields.ts";

/** It goes into a path and into a command, so it must not begin as an option does. */
export const ID = /^\w[\w-]{0,199}$/;
const id = z.string().check(z.regex(ID));

export const entrySchema = z.object({
  pid: z.int().check(z.positive()),
  sessionId: id,
  procStart: word,
  cwd: path,
  entrypoint: word,
  name: text,
  nameSource: word,
  status: word,
  waitingFor: word,
  startedAt: time,
  sessionSince: time,
  statusUpdatedAt: time,
  /** The writer is a daemon's worker. A spare one has an id too, and waits for a first prompt. */
  jobId: maybe(id),
  spare: flag,
  /** No terminal is attached to the job. */
  unwatched: flag,
  /** The writer has given its session to the daemon as this job, and now shows the list of jobs. */
  parkedJobId: maybe(id),
});
export type Entry = z.output<typeof entrySchema>;

/** A project's folder is named for its path, which is cut at this length and given a suffix. */
const LONGEST_PROJECT_NAME = 200;

/** `-p` and the SDKs. The editors' extensions and the desktop app have names of their own. */
export function isScriptsEntrypoint(entrypoint = ""): boolean {
  return entrypoint.startsWith("sdk");
}

export function statusOf({ status, waitingFor }: Entry): Status | null {
  switch (status) {
    case "busy":
      return { is: "busy" };
    case "shell":
      return { is: "background" };
    case "idle":
      // Escape before the first token is the one end that leaves no line (2.1.358).
      return { is: "idle", untold: "interrupted" };
    case "waiting":
      if (waitingFor === "dialog open")
        return { is: "waiting", reason: "dialog", onlyInTurn: true };
      return { is: "waiting", reason: waitingFor === "input needed" ? "question" : "permission" };
    default:
      return null;
  }
}

/** The name from `-n` or `/rename`. Any other is drawn from the conversation. */
export function typedNameOf({ name, nameSource, jobId }: Entry): string | undefined {
  // 2.1.193 has no other names and states no source. A job's name with no source is its prompt.
  const isTyped = nameSource ? nameSource === "user" : !jobId;
  return isTyped ? name : undefined;
}

export function transcriptOf(profile: string, { cwd = "", sessionId }: Entry): string | undefined {
  const projects = join(profile, "projects");
  const folder = cwd.replace(/[^A-Za-z0-9]/g, "-");
  if (folder.length <= LONGEST_PROJECT_NAME) return join(projects, folder, `${sessionId}.jsonl`);
  const start = folder.slice(0, LONGEST_PROJECT_NAME);
  const alike = listFolder(projects).filter((name) => name.startsWith(start));
  return alike.map((name) => join(projects, name, `${sessionId}.jsonl`)).find(existsSync);
}
