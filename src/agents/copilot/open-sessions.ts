// `open-sessions-state.json` lists the open sessions and whether each works. A lock in each one's folder names its process.
import { statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { ProcessId, Status } from "../../sessions/signal.ts";
import { decodeText, parseJson } from "../../system/encoding.ts";
import { listFolder, readSmall } from "../../system/files.ts";
import type { AdapterContext } from "../agent.ts";
import { titled } from "../facts.ts";
import { flag, time } from "../fields.ts";
import type { Tracker } from "../tracker.ts";
import type { Memory } from "./transcript.ts";

const listSchema = z.record(
  z.string(),
  z.object({ openedAt: time, refreshedAt: time, working: flag }),
);

export const listIn = (profile: string): string => join(profile, "open-sessions-state.json");

export function folderOf(profile: string, session: string): string | undefined {
  return /^[\w-]+$/.test(session) ? join(profile, "session-state", session) : undefined;
}

/** Returns what reads a profile's list. */
export function openSessions(
  context: AdapterContext,
  tracker: Tracker<Memory>,
): (profile: string) => void {
  const versions = new Map<string, string>();

  return (profile) => {
    const stats = statSync(listIn(profile), { throwIfNoEntry: false });
    // The list keeps killed sessions for ever, and a lock can come after its entry, so the processes are part of the version.
    const version =
      stats && `${stats.mtimeMs} ${stats.size} ${context.running().map(({ pid }) => pid)}`;
    const value =
      version && version !== versions.get(profile)
        ? parseJson(decodeText(readSmall(listIn(profile)) ?? Buffer.alloc(0)))
        : undefined;
    if (!version || value === undefined) return;
    versions.set(profile, version);
    const list = listSchema.safeParse(value).data;
    context.misread("status", list ? null : "open-sessions-state.json is no list of sessions");
    for (const [conversation, { openedAt, refreshedAt, working }] of Object.entries(list ?? {})) {
      const folder = folderOf(profile, conversation);
      const process = folder && lockHolder(context, folder);
      if (!process) continue;
      const tracked = tracker.get({ agent: context.agent, host: null, conversation, process });
      tracked.emit({ at: openedAt ?? context.now(), source: "status" }, [{ kind: "opened" }]);
      tracked.follow(join(folder, "events.jsonl"));
      tracked.catchUp();
      const status: Status | null =
        working === undefined
          ? null
          : working
            ? { is: "busy" }
            : { is: "idle", untold: "interrupted" };
      const stamp = { at: refreshedAt ?? context.now(), source: "status" } as const;
      tracked.emit(stamp, [{ kind: "status", status, lags: true }, ...titled(nameIn(folder))]);
    }
  };
}

/** A lock outlives a kill, so its pid counts only while it is Copilot's. */
function lockHolder(context: AdapterContext, folder: string): ProcessId | null {
  const pids = listFolder(folder).flatMap((name) => /^inuse\.(\d+)\.lock$/.exec(name)?.[1] ?? []);
  const pid = pids.map(Number).find((candidate) => context.isAgent(candidate));
  return pid ? context.terminalProcess(pid) : null;
}

function nameIn(folder: string): string | undefined {
  try {
    const { name } = Object(
      Bun.YAML.parse(readSmall(join(folder, "workspace.yaml"))?.toString() ?? ""),
    );
    return typeof name === "string" ? name : undefined;
  } catch {
    return undefined;
  }
}
