import * as fs from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { parseJson } from "../system/encoding.ts";
import { LineSplitter } from "./lines.ts";

const CHUNK_BYTES = 64 << 10;
const LOOK_BACK = { lines: 60, bytes: 2 << 20 };
/** Further behind than this, the tail jumps ahead rather than hold up the watcher. */
const MAX_BACKLOG_BYTES = 48 << 20;
/** After this much, the rest of a backlog waits until hooks and timers have had their turn. */
const SLICE = { lines: 60, bytes: 512 << 10 };
const CHECKED_BYTES = 32;
/** A link or a pipe that takes the file's place just now is neither followed nor waited for. */
const OPEN_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;

export interface LineReader {
  /** `value` is undefined for a line that is not JSON. `old` lines were there before the tail. */
  line(value: unknown, old: boolean): void;
  replaced(): void;
}

/** Follows a file of JSON lines: a bounded look back, then only new bytes. */
export class Tail {
  private inode = 0;
  /** The file's inode, size and time when it was last read. */
  private version = "";
  private offset = 0;
  /** If the file no longer holds these before `offset`, it was rewritten in place. */
  private lastBytes = Buffer.alloc(0);
  private lines = new LineSplitter();
  private reading = false;
  /** The file was seen missing or empty, so all that it holds is new. */
  private wasEmpty = false;
  private awaitsNextSlice = false;

  constructor(
    /** It changes when the file is moved. */
    public path: string,
    private readonly reader: LineReader,
  ) {}

  read(): void {
    if (this.reading || this.awaitsNextSlice) return;
    const stats = attempt(() => fs.lstatSync(this.path, { throwIfNoEntry: false }));
    this.wasEmpty ||= !stats?.size;
    const version = `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
    if (!stats?.isFile() || version === this.version) return;
    const fd = attempt(() => fs.openSync(this.path, OPEN_FLAGS));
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
    const hasRead = this.offset > 0;
    const continues = hasRead && this.inode === ino && this.holdsLastBytes(fd);
    const wasReplaced = hasRead && !continues;
    const old = hasRead ? wasReplaced : !this.wasEmpty;
    if (wasReplaced) this.reader.replaced();
    this.inode = ino;
    if (!continues || size - this.offset > MAX_BACKLOG_BYTES) this.startNearEnd(fd, size);
    // UTF-16 is read in whole units, so that each chunk starts at an even offset.
    const end = this.lines.encoding === "utf-8" ? size : size - (size % 2);
    const start = this.offset;
    let lineCount = 0;
    while (this.offset < end) {
      const hasReadMuch = this.offset - start >= SLICE.bytes && end - this.offset >= SLICE.bytes;
      const sliceIsFull = lineCount >= SLICE.lines || (lineCount > 0 && hasReadMuch);
      // A look back is bounded by itself.
      if (continues && sliceIsFull) {
        this.continueSoon();
        return;
      }
      const chunk = bytesAt(fd, this.offset, Math.min(CHUNK_BYTES, end - this.offset));
      if (chunk.length === 0) break;
      this.offset += chunk.length;
      this.lastBytes = Buffer.from(chunk.subarray(-CHECKED_BYTES));
      const lines = this.lines.split(chunk);
      lineCount += lines.length;
      for (const line of lines) this.reader.line(parseJson(line), old);
    }
    this.readUnfinishedLine(old);
  }

  private continueSoon(): void {
    this.version = "";
    this.awaitsNextSlice = true;
    setImmediate(() => {
      this.awaitsNextSlice = false;
      this.read();
    });
  }

  private holdsLastBytes(fd: number): boolean {
    const { length } = this.lastBytes;
    return bytesAt(fd, this.offset - length, length).equals(this.lastBytes);
  }

  private startNearEnd(fd: number, size: number): void {
    this.lines = new LineSplitter(getBOMEncoding(bytesAt(fd, 0, 3)) ?? "utf-8");
    this.lastBytes = Buffer.alloc(0);
    let start = size - (size % 2);
    let lines = 0;
    while (start > 0 && lines < LOOK_BACK.lines && size - start < LOOK_BACK.bytes) {
      const length = Math.min(CHUNK_BYTES, start);
      start -= length;
      lines += [...this.lines.lineEnds(bytesAt(fd, start, length))].length;
    }
    this.offset = start;
    if (start > 0) this.lines.skipLine();
  }

  /** A last line with no newline counts once it is a whole object. */
  private readUnfinishedLine(old: boolean): void {
    const value = this.lines.endsInBrace() ? parseJson(this.lines.unfinishedText()) : undefined;
    if (value === undefined) return;
    this.lines.startLine();
    this.reader.line(value, old);
  }
}

function bytesAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, fs.readSync(fd, bytes, 0, length, position));
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
