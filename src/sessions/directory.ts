import { newRow, type Row } from "./row.ts";
import type { ProcessId, Subject } from "./signal.ts";

export const MAX_SESSIONS = 1000;

/** Finds rows by id, number, process and conversation, each in constant time. */
export class Directory {
  readonly rows = new Map<string, Row>();
  private readonly byKey = new Map<string, Row>();
  private readonly keysOf = new Map<Row, string[]>();
  private lastNumber = 100;

  withNumber(number: number): Row | undefined {
    return this.byKey.get(`#${number}`);
  }

  withProcess(host: string | null, process: ProcessId | null | undefined): Row | undefined {
    return process ? this.byKey.get(processKey(host, process)) : undefined;
  }

  withConversation({ agent, host, conversation }: Subject): Row | undefined {
    return conversation === null
      ? undefined
      : this.byKey.get(conversationKey(host, agent, conversation));
  }

  create(subject: Subject, at: number, now: number): Row {
    const row = newRow(subject, this.freeNumber(), at, now);
    this.file(row);
    return row;
  }

  /** Files a new row, or one whose process or conversations have changed. */
  file(row: Row): void {
    const before = this.keysOf.get(row) ?? [];
    const keys = [`#${row.number}`, ...(row.process ? [processKey(row.host, row.process)] : [])];
    for (const { id } of row.conversations)
      if (id !== null) keys.push(conversationKey(row.host, row.agent, id));
    for (const key of before)
      if (!keys.includes(key) && this.byKey.get(key) === row) this.byKey.delete(key);
    // A conversation that was resumed elsewhere stays with the row that took it last.
    for (const key of keys)
      if (!before.includes(key) || !this.byKey.has(key)) this.byKey.set(key, row);
    this.keysOf.set(row, keys);
    this.rows.set(row.id, row);
  }

  remove(row: Row): void {
    for (const key of this.keysOf.get(row) ?? [])
      if (this.byKey.get(key) === row) this.byKey.delete(key);
    this.keysOf.delete(row);
    this.rows.delete(row.id);
  }

  /**
   * Numbers go round from 100 to 999, so that one just read does not at once mean another session.
   * 000 to 099 are used only when all those are taken.
   */
  private freeNumber(): number {
    for (let tries = 0; tries < 900; tries++) {
      this.lastNumber = this.lastNumber === 999 ? 100 : this.lastNumber + 1;
      if (!this.withNumber(this.lastNumber)) return this.lastNumber;
    }
    let number = 0;
    while (this.withNumber(number)) number++;
    return number;
  }
}

function processKey(host: string | null, { pid, start }: ProcessId): string {
  return `p ${host ?? ""} ${pid} ${start}`;
}

function conversationKey(host: string | null, agent: string, conversation: string): string {
  return `c ${host ?? ""} ${agent} ${conversation}`;
}
