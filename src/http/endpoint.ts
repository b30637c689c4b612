import { parseJson } from "../system/encoding.ts";
import { readSmall, writePrivate } from "../system/files.ts";

export interface Endpoint {
  url: string;
  token: string;
  /** 0 after a clean stop: the file stays, since the token and the port outlive restarts. */
  pid: number;
}

/** Checked by hand, since every command reads it and loading zod would double their start-up time. */
export function readEndpoint(path: string): Endpoint | null {
  const { url, token, pid } = Object(parseJson(readSmall(path)?.toString() ?? "")) as Record<string, unknown>;
  if (typeof url !== "string" || !(Number(/^http:\/\/127\.0\.0\.1:(\d+)$/.exec(url)?.[1]) < 65_536)) return null;
  if (typeof token !== "string" || !/^[\w-]+$/.test(token)) return null;
  return typeof pid === "number" && Number.isInteger(pid) && pid >= 0 ? { url, token, pid } : null;
}

/** One line, with the keys in this order and no spaces: the hook script takes it apart without a JSON parser. */
export function writeEndpoint(path: string, { url, token, pid }: Endpoint): void {
  writePrivate(path, `${JSON.stringify({ url, token, pid })}\n`);
}
