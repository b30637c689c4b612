/** Lines up columns by their width on a terminal. A column with nothing in it takes no room. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, Bun.stringWidth(cell));
  }
  const pad = (cell: string, column: number): string =>
    widths[column] ? cell + " ".repeat(widths[column] - Bun.stringWidth(cell) + 2) : "";
  return rows.map((row) => row.map(pad).join("").trimEnd()).join("\n");
}

/** Cuts the lines that a terminal would wrap. A pipe or a file has no columns, and gets all. */
export function fitted(text: string): string {
  const { columns } = process.stdout;
  if (!columns) return text;
  return text
    .split("\n")
    .map((line) => Bun.sliceAnsi(line, 0, columns, "…"))
    .join("\n");
}
