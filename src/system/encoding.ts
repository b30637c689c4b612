export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** Tells UTF-16, as Windows tools save it, by its mark or by the zero half of a first ASCII letter. */
export function encodingOf(bytes: Uint8Array): Encoding {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** A text file as people save it, without its byte order mark. */
export function decodeText(bytes: Uint8Array, encoding: Encoding = encodingOf(bytes)): string {
  const buffer = Buffer.from(
    bytes.buffer,
    bytes.byteOffset,
    encoding === "utf-8" ? bytes.length : bytes.length & ~1,
  );
  const ordered = encoding === "utf-16be" ? Buffer.from(buffer).swap16() : buffer;
  const text = ordered.toString(encoding === "utf-8" ? "utf8" : "utf16le");
  return text.startsWith("\ufeff") ? text.slice(1) : text;
}

/** The value, or undefined for anything that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
