import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { decodeText } from "../system/encoding.ts";
import { Failure } from "../system/errors.ts";

export const MAX_SETTINGS_BYTES = 4 << 20;

/** Edits the text, and keeps its encoding and its byte order mark. */
export function editText(old: Uint8Array | null, edit: (text: string) => string): Buffer {
  const bytes = Buffer.from(old ?? []);
  if (bytes.length > MAX_SETTINGS_BYTES)
    throw new Failure(`it is larger than ${MAX_SETTINGS_BYTES >> 20} MB`);
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  const encode = (text: string) => {
    const encoded = Buffer.from(text, encoding === "utf-8" ? "utf8" : "utf16le");
    return encoding === "utf-16be" ? encoded.swap16() : encoded;
  };
  const text = decodeText(bytes);
  const mark = ["", "\ufeff"].find((candidate) => encode(candidate + text).equals(bytes));
  if (mark === undefined) throw new Failure("it is neither UTF-8 nor UTF-16 text");
  try {
    return encode(mark + edit(text));
  } catch (error) {
    throw error instanceof RangeError ? new Failure("it is nested too deeply") : error;
  }
}
