import { createHmac } from "node:crypto";
import { describe, expect, it } from "vitest";
import { boardAccess, CODE_LIFE_MS, MAX_KEPT, PASS_LIFE_MS } from "../../src/board/access.ts";

describe("access to the board", () => {
  it("sells one key for one code, and takes neither for the other", () => {
    const access = boardAccess("token");
    const code = access.mintCode();
    expect(access.accepts(code)).toBe(false);
    const { key } = access.exchange(code);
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
      const access = boardAccess("token", () => now);
      const code = access.mintCode();
      now += moved;
      expect(access.exchange(code)).toBeNull();
    },
  );

  it("keeps a code that an opener shows for the user, also after another has tried it", () => {
    const access = boardAccess("token");
    const code = access.mintCode({ ownUserOnly: true });
    expect(access.exchange(code, () => false)).toBeNull();
    expect(access.exchange(code, () => true)).not.toBeNull();
  });

  it("forgets the oldest code, and the key that has gone unused longest", () => {
    const access = boardAccess("token");
    const code = access.mintCode();
    for (let count = 0; count < MAX_KEPT; count++) access.mintCode();
    expect(access.exchange(code)).toBeNull();

    const [used, unused] = Array.from(
      { length: MAX_KEPT },
      () => access.exchange(access.mintCode()).key,
    );
    access.accepts(used);
    access.exchange(access.mintCode());
    expect([access.accepts(used), access.accepts(unused)]).toEqual([true, false]);
  });
});

describe("a tab's pass", () => {
  const ORIGIN = "http://127.0.0.1:4000";
  const before = boardAccess("token", () => 0);
  const { key, pass } = before.exchange(before.mintCode());
  const proof = (origin, { challenge }) =>
    createHmac("sha256", pass.secret).update(`${origin} ${challenge}`).digest("base64");

  it("earns a new key after a restart, when the old key is no good", () => {
    const after = boardAccess("token", () => 1000);
    const admission = after.readmit(pass.id, proof(ORIGIN, after), ORIGIN);
    expect([after.accepts(admission.key), after.accepts(key)]).toEqual([true, false]);
  });

  it("gives a proof that is good for one start and one port only", () => {
    const after = boardAccess("token", () => 1000);
    expect(after.readmit(pass.id, proof(ORIGIN, before), ORIGIN)).toBeNull();
    expect(after.readmit(pass.id, proof(ORIGIN, after), "http://127.0.0.1:4001")).toBeNull();
  });

  it.each([
    ["it is too old", boardAccess("token", () => PASS_LIFE_MS + 1)],
    ["the token has changed", boardAccess("another token", () => 1000)],
  ])("is refused once %s", (_, after) => {
    expect(after.readmit(pass.id, proof(ORIGIN, after), ORIGIN)).toBeNull();
  });
});
