import pLimit from "p-limit";

/** Runs a task after all that were given before it. A task that fails does not stop the next. */
export type Queue = <T>(task: () => T | PromiseLike<T>) => Promise<T>;

export function newQueue(): Queue {
  return pLimit(1);
}
