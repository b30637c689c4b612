import { describe, expect, it } from "vitest";
import { boardAccess, CODE_LIFE_MS, MOST_KEPT } from "../../src/board/access.ts";

describe("access to the board", () => {
  it("sells one key for one code, and takes neither for the other", () => {
    const access = boardAccess();
    const code = access.mintCode();
    expect(access.accepts(code)).toBe(false);
    const key = access.exchange(code);
    expect([
      access.accepts(key),
      access.exchange(code),
      access.exchange(key),
      access.accepts(""),
    ]).toEqual([true, null, null, false]);
  });

  it.each([CODE_LIFE_MS + 1, -CODE_LIFE_MS - 1])(
    "refuses a code once the clock has moved by %i ms",
    (moved) => {
      let now = 0;
      const access = boardAccess(() => now);
      const code = access.mintCode();
      now += moved;
      expect(access.exchange(code)).toBeNull();
    },
  );

  it("forgets the oldest code, and the key that has gone unused longest", () => {
    const access = boardAccess();
    const code = access.mintCode();
    for (let count = 0; count < MOST_KEPT; count++) access.mintCode();
    expect(access.exchange(code)).toBeNull();

    const [used, unused] = Array.from({ length: MOST_KEPT }, () =>
      access.exchange(access.mintCode()),
    );
    access.accepts(used);
    access.exchange(access.mintCode());
    expect([access.accepts(used), access.accepts(unused)]).toEqual([true, false]);
  });
});
