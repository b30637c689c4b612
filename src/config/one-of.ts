import * as z from "zod/mini";
import { inAnyCase } from "../system/any-case.ts";

/** One of `names`, in any letter case. */
export function oneOf<const Names extends readonly string[]>(names: Names) {
  return z.pipe(
    z.transform((typed: unknown) => inAnyCase(names, typed) ?? typed),
    z.enum(names, { error: `expected one of ${names.join(", ")}` }),
  );
}
