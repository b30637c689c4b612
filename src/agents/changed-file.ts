import { readText } from "../system/files.ts";
import { modifiedAt } from "./adopt.ts";

/** A small file beside a transcript, which is worth reading only when it has changed. */
export class ChangedFile {
  private readAt = 0;

  /** Its text, or null if it is as it was at the last call. */
  read(path: string): string | null {
    const writtenAt = modifiedAt(path);
    if (writtenAt === this.readAt) return null;
    this.readAt = writtenAt;
    return readText(path);
  }
}
