import type { Row } from "./row.ts";

/** Which live sessions edited the same file. */
export class Collisions {
  private readonly editors = new Map<string, Set<Row>>();
  private readonly files = new Map<Row, string[]>();

  /** Takes note of the row's present edits. Returns the other rows that this may concern. */
  update(row: Row, live: boolean): Row[] {
    const hasEdits = row.conversations.some(({ edited }) => edited.length > 0);
    if (!hasEdits && !this.files.has(row)) return [];
    const files = live
      ? row.conversations.flatMap(({ evidence, edited }) => (evidence.closed ? [] : edited))
      : [];
    const before = this.files.get(row) ?? [];
    const isUnchanged =
      files.length === before.length && files.every((file, index) => file === before[index]);
    if (isUnchanged) return [];
    const concerned = this.others(row);
    for (const file of before) {
      const editors = this.editors.get(file);
      if (editors?.delete(row) && editors.size === 0) this.editors.delete(file);
    }
    for (const file of files)
      this.editors.set(file, (this.editors.get(file) ?? new Set()).add(row));
    if (files.length > 0) this.files.set(row, files);
    else this.files.delete(row);
    return [...new Set([...concerned, ...this.others(row)])];
  }

  others(row: Row): Row[] {
    if (!this.files.has(row)) return [];
    const all = new Set(
      this.files.get(row)?.flatMap((file) => [...(this.editors.get(file) ?? [])]),
    );
    return [...all].filter((other) => other !== row && other.host === row.host);
  }
}
