import pWaitFor from "p-wait-for";

type Nothing = false | null | undefined;

/** Asks until there is an answer. Undefined if there is none within `limitMs`. */
export function waitFor<T>(
  ask: () => T | Nothing | Promise<T | Nothing>,
  { everyMs, limitMs }: { everyMs: number; limitMs: number },
): Promise<T | undefined> {
  const answer = async () => {
    const value = await ask();
    return value ? pWaitFor.resolveWith(value) : false;
  };
  const timeout = { milliseconds: limitMs, fallback: () => undefined };
  return pWaitFor<T | undefined>(answer, { interval: everyMs, timeout });
}
