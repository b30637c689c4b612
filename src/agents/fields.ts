// Agents change monthly. A field of an unexpected type reads as absent, and the rest of its
// payload still counts.
import * as z from "zod/mini";
import { ENDINGS } from "../sessions/signal.ts";

export const maybe = <T extends z.ZodMiniType>(schema: T): z.ZodMiniCatch<z.ZodMiniOptional<T>> =>
  z.catch(z.optional(schema), undefined);

export const text = maybe(z.string());
export const number = maybe(z.number());
export const flag = maybe(z.boolean());
export const ending = maybe(z.enum(ENDINGS));
export const anything = z.optional(z.unknown());
/** An id or a short word. It is stored, so its length is bounded. */
export const word = maybe(z.string().check(z.minLength(1), z.maxLength(200)));
export const path = maybe(z.string().check(z.minLength(1), z.maxLength(4096)));
/** An agent's code for an error. Free text could quote the conversation, so it reads as absent. */
export const code = maybe(z.string().check(z.regex(/^(?!unknown$|other$)[a-z][a-z_]{2,39}$/)));

/** An object that reads as an empty one where it is missing. Every field must be optional. */
export function group<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  const schema = z.object(shape);
  return z.catch(schema, schema.parse({}));
}

/** A list of such objects, which reads as empty where it is missing. */
export const listOf = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.catch(z.array(group(shape)), []);

/** Milliseconds, from an ISO time or from milliseconds. */
export const time = maybe(
  z.pipe(
    z.union([z.number(), z.string()]),
    z.transform((value) => (typeof value === "number" ? value : Date.parse(value)) || undefined),
  ),
);

/**
 * Reads what comes all day, such as a transcript's lines. A compiled schema costs half. It is
 * compiled at its first use, since most people run few of the agents.
 */
export function readerOf<T>(schema: z.ZodMiniType<T>): (value: unknown) => T | undefined {
  let compiled: z.ZodMiniType<T> | undefined;
  return (value) => {
    compiled ??= z.compile(schema, { strict: true });
    return compiled.safeParse(value).data;
  };
}

/** `String` would run an object's own `toString`, which a payload can supply. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** The value at a path inside a payload, for a schema or a comparison to check. */
export function valueAt(value: unknown, ...path: readonly (string | number)[]): unknown {
  const [key, ...rest] = path;
  if (key === undefined) return value;
  const hasKey = typeof value === "object" && value !== null && Object.hasOwn(value, key);
  return hasKey ? valueAt(Reflect.get(value, key), ...rest) : undefined;
}

/** The text of a message's content, which is text or a list of blocks. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return asText(content);
  const texts = content.map((block) => asText(valueAt(block, "text")));
  return texts.filter(Boolean).join("\n\n");
}
