import { decodeText } from "./encoding.ts";

/** The settings files of one machine, which is this one or a host. */
export interface Disk {
  join(folder: string, name: string): string;
  /** Null for a missing file. Throws for one that cannot be used. */
  read(file: string): Buffer | null;
  /** With its links followed. */
  realPath(path: string): string;
}

/** Empty for a file that cannot be read. */
export function textOn(disk: Disk, file: string): string {
  try {
    return decodeText(disk.read(file) ?? new Uint8Array());
  } catch {
    return "";
  }
}
