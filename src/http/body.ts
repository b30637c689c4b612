import type * as z from "zod/mini";
import { decodeText, parseJson } from "../system/encoding.ts";
import { holdsTooManyValues, MAX_JSON_VALUES } from "../system/json-size.ts";
import { readBytes } from "./body-bytes.ts";
import { Refusal } from "./service.ts";

const MAX_BODY_BYTES = 16 << 20;

/** The request's JSON object. With `optional`, no body at all reads as an empty object. */
export async function readObject(
  request: Request,
  optional = false,
  most = MAX_BODY_BYTES,
): Promise<Record<string, unknown>> {
  const text = decodeText(await readBytes(request, most));
  if (optional && text.trim() === "") return {};
  const value = parseJson(text);
  if (value === undefined && holdsTooManyValues(text))
    throw new Refusal(413, `the body holds more than ${MAX_JSON_VALUES} values`);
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
