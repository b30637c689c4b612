import type * as z from "zod/mini";
import { decodeText, parseJson } from "../system/encoding.ts";
import { Refusal } from "./service.ts";

const MOST_BODY_BYTES = 16 << 20;

/** The request's JSON object. With `optional`, no body at all reads as an empty object. */
export async function readObject(
  request: Request,
  optional = false,
  most = MOST_BODY_BYTES,
): Promise<Record<string, unknown>> {
  const text = decodeText(await readBytes(request, most));
  if (optional && text.trim() === "") return {};
  const value = parseJson(text);
  // The parser's own message would quote the body.
  if (value === undefined) throw new Refusal(400, "the body is not valid JSON");
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new Refusal(400, "the body must be a JSON object");
  return value as Record<string, unknown>;
}

export async function readBody<T>(request: Request, schema: z.ZodMiniType<T>): Promise<T> {
  return checked(await readObject(request, true, 64 << 10), schema);
}

export function checked<T>(value: unknown, schema: z.ZodMiniType<T>): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issues = result.error.issues.map((issue) =>
    issue.code === "unrecognized_keys"
      ? `unknown field "${issue.keys[0]?.slice(0, 40)}"`
      : `${issue.path.join(".")}: ${issue.message}`,
  );
  throw new Refusal(400, issues.join("; "));
}

async function readBytes(request: Request, most: number): Promise<Uint8Array> {
  const tooLarge = (): Refusal =>
    new Refusal(
      413,
      `the body is larger than ${most >= 1 << 20 ? `${most >> 20} MB` : `${most >> 10} KB`}`,
    );
  const stated = request.headers.get("content-length");
  if (Number(stated) > most) throw tooLarge();
  if (stated !== null || !request.body) return request.bytes();
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of request.body) {
      size += chunk.length;
      if (size > most) break;
      chunks.push(chunk);
    }
  } catch {
    // An agent that never closes the hook's input makes curl give up after a body that is whole.
  }
  if (size > most) throw tooLarge();
  return Buffer.concat(chunks);
}
