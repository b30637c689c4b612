import { expect } from "vitest";
import { eventually } from "./beckon.ts";

/** Waits until what a running Beckon tells `doctor` of its key has these words. */
export function seeShortcut(beckon, words) {
  return eventually(async () => {
    const { health } = await (await beckon.request("/v1/health")).json();
    expect(health.find(({ part }) => part === "shortcut")?.detail ?? "no key").toContain(words);
  }, 60_000);
}
