/** The one of `names` that a person means by `typed`, in whatever letter case. */
export function inAnyCase<Name extends string>(
  names: readonly Name[],
  typed: unknown,
): Name | undefined {
  const wanted = typeof typed === "string" ? typed.toLowerCase() : undefined;
  return names.find((name) => name.toLowerCase() === wanted);
}
