import * as fs from "node:fs";
import { join } from "node:path";
import { linuxProcesses } from "../../src/platform/linux/processes.ts";
import type { Home } from "./harness.ts";

export const TRANSCRIPT_LINE = `${JSON.stringify({ type: "attachment", attachment: { text: "x".repeat(2000) } })}\n`;

export interface StandIn {
  id: string;
  pid: number;
  transcript: string;
}

/** A program named claude that only waits. */
export function standInProgram(home: Home): string {
  const program = join(home.path, "claude");
  if (!fs.existsSync(program)) fs.symlinkSync(Bun.which("cat") ?? "", program);
  return program;
}

/** Gives a process of that program the status file and the transcript that a real one has. */
export function claudeStandIn(
  home: Home,
  id: string,
  status: string,
  pid: number = home.spawn([standInProgram(home)]).pid,
): StandIn {
  const cwd = join(home.path, id);
  const timestamp = new Date().toISOString();
  const line = (fields: object): string => `${JSON.stringify({ timestamp, ...fields })}\n`;
  const ended = status === "idle" ? line({ type: "system", subtype: "turn_duration" }) : "";
  const text =
    TRANSCRIPT_LINE.repeat(200) + line({ type: "user", origin: { kind: "human" } }) + ended;
  const transcript = home.write(
    `.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, "-")}/${id}.jsonl`,
    text,
  );
  const procStart = linuxProcesses().get(pid)?.start;
  home.write(`.claude/sessions/${pid}.json`, {
    pid,
    sessionId: id,
    cwd,
    procStart,
    status,
    startedAt: Date.now() - 60_000,
    statusUpdatedAt: Date.now(),
  });
  return { id, pid, transcript };
}
