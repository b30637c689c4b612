// The menu-bar process hears when another application comes to the front. While it runs, no
// program has to be started to find out that none has.

/** The list of applications may follow a change this much later. */
const LAG_MS = 1000;

/** Null while no changes are reported. */
let changedAt: number | null = null;

export function noteFrontChange(): void {
  changedAt = performance.now();
}

export function endFrontReports(): void {
  changedAt = null;
}

/** For a change that Beckon has asked for, whose report may come late. */
export function expectFrontChange(): void {
  if (changedAt !== null) noteFrontChange();
}

/** `at` is a time of `performance.now()`. */
export function frontIsSameSince(at: number): boolean {
  return changedAt !== null && changedAt + LAG_MS < at;
}
