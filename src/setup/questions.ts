import { styleText } from "node:util";
import { MultiSelectPrompt } from "@clack/core";
import { confirm, limitOptions } from "@clack/prompts";
import { Failure } from "../system/errors.ts";
import { printable, shortPath } from "./terminal-text.ts";

export interface Item {
  label: string;
  place: string;
  /** Shown under the list while the cursor is on the item. */
  warning?: string;
  /** Prints exactly what it would change. */
  show(): void;
}

const KEYS = "Enter: go ahead · Space: tick · d: show the exact change · Esc: cancel";

export function isAtTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb";
}

/** Lets the user untick items of a checklist. Null if they cancel. */
export async function choose<T extends Item>(title: string, items: T[]): Promise<T[] | null> {
  let ticked = items;
  for (;;) {
    const list = checklist(title, items, ticked);
    let wantsChange = false;
    list.on("key", (key) => {
      wantsChange = key === "d";
      if (wantsChange || key === "n" || key === "q") list.state = "cancel";
    });
    await list.prompt();
    ticked = items.filter((item) => list.value?.includes(item));
    if (!wantsChange) return list.state === "submit" ? ticked : null;
    for (const item of ticked) item.show();
  }
}

/** A question at a terminal, to which Enter says yes. */
export async function offer(message: string): Promise<boolean> {
  return (await confirm({ message, withGuide: false })) === true;
}

/** A question that can also be answered through a pipe. Enter says no. */
export function agrees(): boolean {
  const answer = prompt("Go ahead? [y/N]");
  if (answer === null && !process.stdin.isTTY)
    throw new Failure("Nothing was changed: there is nobody to ask.", "Add --yes to go ahead.");
  return /^y(es)?$/i.test(answer?.trim() ?? "");
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

function checklist(title: string, items: Item[], ticked: Item[]) {
  const width = Math.max(...items.map(({ label }) => label.length));
  const roomForPlace = Math.max(20, process.stdout.columns - width - "> [x]   ".length - 1);
  return new MultiSelectPrompt({
    options: items.map((value) => ({ value })),
    initialValues: ticked,
    render() {
      const isOver = this.state === "submit" || this.state === "cancel";
      const row = (item: Item, hasCursor: boolean) => {
        const cursor = hasCursor && !isOver ? styleText("cyan", ">") : " ";
        const box = this.value?.includes(item) ? styleText("green", "[x]") : "[ ]";
        const place = styleText("dim", cut(printable(shortPath(item.place)), roomForPlace));
        return `${cursor} ${box} ${item.label.padEnd(width)}  ${place}`;
      };
      const rows = limitOptions({ options: items, cursor: this.cursor, style: row, rowPadding: 5 });
      const footer = isOver ? [] : [items[this.cursor]?.warning ?? "", styleText("dim", KEYS)];
      return [styleText("bold", title), ...rows, ...footer, ""].join("\n");
    },
  });
}
