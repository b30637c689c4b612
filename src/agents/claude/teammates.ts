import type { Fact } from "../../sessions/signal.ts";

const MAX_TEAMMATES = 64;

/**
 * Stop lists a teammate as running for as long as it exists, also while it waits for a message. The
 * list has ids and TeammateIdle has names, so the idle ones can only be counted off.
 */
export class Teammates {
  private listed: string[] = [];
  private idle: string[] = [];

  /** Takes the ids in the newest list. Those that have left it were idle. */
  list(ids: readonly string[]): void {
    const left = this.listed.filter((id) => !ids.includes(id)).length;
    this.idle = this.idle.slice(left);
    this.listed = ids.slice(0, MAX_TEAMMATES);
  }

  wentIdle(name: string): void {
    this.idle = [...this.idle.filter((other) => other !== name), name].slice(-MAX_TEAMMATES);
  }

  /** A message to "*" wakes them all. */
  woke(name: string): void {
    this.idle = this.idle.filter((other) => name !== "*" && other !== name);
  }

  /** Takes the idle ones out of the conversation's tasks. */
  idleFacts(): Fact[] {
    return this.listed
      .slice(0, this.idle.length)
      .map((id) => ({ kind: "task", task: { id, kind: "subagent" }, running: false }));
  }
}
