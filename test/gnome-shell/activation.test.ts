import { afterEach, expect, it, vi } from "vitest";
import { discardToken, offerToken, takeToken } from "../../src/gnome-shell/activation.ts";

const aToken = (value) => ({ value, canBeCancelled: true });

afterEach(() => vi.useRealTimers());

it("gives a token out once", async () => {
  const wasTaken = offerToken(aToken("a"));
  expect([takeToken(), takeToken(), discardToken()]).toEqual(["a", undefined, undefined]);
  expect(await wasTaken).toBe(true);
});

it("lets a later click's token replace an earlier one", async () => {
  const [first, second] = [offerToken(aToken("a")), offerToken(aToken("b"))];
  expect(discardToken()).toEqual(aToken("b"));
  expect([await first, await second]).toEqual([false, false]);
});

it("keeps no token for a command that comes much later", async () => {
  vi.useFakeTimers();
  const wasTaken = offerToken(aToken("a"));
  vi.advanceTimersByTime(15_000);
  expect([takeToken(), await wasTaken]).toEqual([undefined, false]);
});
