import * as fs from "node:fs";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { parseJson } from "../system/encoding.ts";

export const MOST_LINE_BYTES = 16 << 20;
const CHUNK_BYTES = 64 << 10;
const LOOK_BACK = { lines: 60, bytes: 2 << 20 };
/** Further behind than this, the tail jumps ahead rather than hold up the watcher. */
const MOST_BACKLOG_BYTES = 48 << 20;
const SEAM_BYTES = 32;

export interface LineReader {
  /** `value` is undefined for a line that is not JSON. `old` lines were there before the tail began. */
  line(value: unknown, old: boolean): void;
  replaced(): void;
}

const chunk = Buffer.allocUnsafe(CHUNK_BYTES);

/** Follows a file of JSON lines: a bounded look back, then only new bytes. */
export class Tail {
  private identity = "";
  private version = "";
  private offset = 0;
  private encoding = "utf-8";
  /** The last bytes read. If the file no longer holds them there, it was rewritten in place. */
  private seam = Buffer.alloc(0);
  private partial: Buffer[] = [];
  private partialBytes = 0;
  private skipping = false;
  private reading = false;
  private awaited = false;

  constructor(
    readonly path: string,
    private readonly reader: LineReader,
  ) {}

  read(): void {
    if (this.reading) return;
    const stats = attempt(() => fs.lstatSync(this.path, { throwIfNoEntry: false }));
    this.awaited ||= !stats?.size;
    const version = `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
    if (!stats?.isFile() || version === this.version) return;
    // The flags keep a link or a pipe that takes the file's place just now from being followed or waited for.
    const fd = attempt(() =>
      fs.openSync(
        this.path,
        fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK,
      ),
    );
    if (fd === undefined) return;
    this.reading = true;
    try {
      this.version = version;
      this.catchUp(fd, fs.fstatSync(fd));
    } finally {
      this.reading = false;
      fs.closeSync(fd);
    }
  }

  private catchUp(fd: number, { ino, size }: fs.Stats): void {
    const known = this.offset > 0;
    const intact =
      known &&
      this.identity === String(ino) &&
      bytesAt(fd, this.offset - this.seam.length, this.seam.length).equals(this.seam);
    const old = !intact && (known || !this.awaited);
    if (known && !intact) this.reader.replaced();
    if (!intact || size - this.offset > MOST_BACKLOG_BYTES) this.lookBack(fd, String(ino), size);
    while (this.offset < size) {
      const bytes = bytesAt(
        fd,
        this.offset,
        Math.min(CHUNK_BYTES, size - this.offset) & (this.encoding === "utf-8" ? ~0 : ~1),
      );
      if (bytes.length === 0) break;
      this.offset += bytes.length;
      this.seam = Buffer.from(bytes.subarray(-SEAM_BYTES));
      this.take(Buffer.from(bytes), old);
    }
    this.takeUnterminated(old);
  }

  private lookBack(fd: number, identity: string, size: number): void {
    Object.assign(this, {
      identity,
      encoding: getBOMEncoding(bytesAt(fd, 0, 3)) ?? "utf-8",
      partial: [],
      partialBytes: 0,
      seam: Buffer.alloc(0),
    });
    let start = size - (size % 2);
    for (let lines = 0; start > 0 && lines < LOOK_BACK.lines && size - start < LOOK_BACK.bytes; ) {
      const length = Math.min(CHUNK_BYTES, start);
      start -= length;
      const bytes = bytesAt(fd, start, length);
      for (let end = this.lineEnd(bytes, 0); end >= 0; end = this.lineEnd(bytes, end)) lines++;
    }
    this.offset = start;
    this.skipping = start > 0;
  }

  private take(bytes: Buffer, old: boolean): void {
    let from = 0;
    for (let end = this.lineEnd(bytes, 0); end >= 0; from = end, end = this.lineEnd(bytes, end)) {
      this.keep(bytes.subarray(from, end));
      const text = this.skipping ? "" : this.text();
      this.forget();
      if (text.trim()) this.reader.line(parseJson(text), old);
    }
    if (from < bytes.length) this.keep(bytes.subarray(from));
  }

  /** A last line with no newline counts once it is a whole object. */
  private takeUnterminated(old: boolean): void {
    if (!this.partial.at(-1)?.subarray(-4).includes("}")) return;
    const value = parseJson(this.text());
    if (value === undefined) return;
    this.forget();
    this.reader.line(value, old);
  }

  private keep(bytes: Buffer): void {
    this.partialBytes += bytes.length;
    this.skipping ||= this.partialBytes > MOST_LINE_BYTES;
    if (this.skipping) this.partial = [];
    else this.partial.push(bytes);
  }

  private forget(): void {
    this.partial = [];
    this.partialBytes = 0;
    this.skipping = false;
  }

  private text(): string {
    return legacyHookDecode(Buffer.concat(this.partial), this.encoding);
  }

  /** The position behind the next newline, or -1. */
  private lineEnd(bytes: Buffer, from: number): number {
    for (let at = bytes.indexOf(10, from); at >= 0; at = bytes.indexOf(10, at + 1)) {
      if (this.encoding === "utf-8") return at + 1;
      const low = this.encoding === "utf-16le" ? 0 : 1;
      if (at % 2 === low && bytes[at + 1 - 2 * low] === 0) return at + 2 - low;
    }
    return -1;
  }
}

/** Valid until the next call. */
function bytesAt(fd: number, position: number, length: number): Buffer {
  return chunk.subarray(0, fs.readSync(fd, chunk, 0, length, position));
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
