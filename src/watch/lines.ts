import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

export const MAX_LINE_BYTES = 16 << 20;
const NEWLINE = 10;

/** Joins chunks of bytes into lines of text. A line past the limit is skipped. */
export class LineSplitter {
  private unfinished: Buffer[] = [];
  private unfinishedBytes = 0;
  private skipping = false;

  constructor(readonly encoding = "utf-8") {}

  /** The lines that this chunk completes, without the blank ones. The chunk is kept. */
  split(chunk: Buffer): string[] {
    const lines: string[] = [];
    let from = 0;
    for (const end of this.lineEnds(chunk)) {
      this.append(chunk.subarray(from, end));
      const line = this.unfinishedText();
      if (line.trim()) lines.push(line);
      this.startLine();
      from = end;
    }
    if (from < chunk.length) this.append(chunk.subarray(from));
    return lines;
  }

  /** The position behind each newline. In UTF-16 a chunk must start at an even offset. */
  *lineEnds(chunk: Buffer): Generator<number> {
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
      if (this.encoding === "utf-8") yield at + 1;
      else if (this.encoding === "utf-16le" && at % 2 === 0 && chunk[at + 1] === 0) yield at + 2;
      else if (this.encoding === "utf-16be" && at % 2 === 1 && chunk[at - 1] === 0) yield at + 1;
    }
  }

  /** Whether the line without a newline yet ends as a JSON object would. */
  endsInBrace(): boolean {
    return this.unfinished.at(-1)?.subarray(-4).includes("}") ?? false;
  }

  unfinishedText(): string {
    return legacyHookDecode(Buffer.concat(this.unfinished), this.encoding);
  }

  /** Drops the unfinished line. */
  startLine(): void {
    this.unfinished = [];
    this.unfinishedBytes = 0;
    this.skipping = false;
  }

  /** Drops all up to the next newline. */
  skipLine(): void {
    this.unfinished = [];
    this.skipping = true;
  }

  private append(bytes: Buffer): void {
    this.unfinishedBytes += bytes.length;
    if (this.unfinishedBytes > MAX_LINE_BYTES) this.skipLine();
    if (!this.skipping) this.unfinished.push(bytes);
  }
}
