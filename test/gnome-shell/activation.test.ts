import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { offerToken, takeToken } from "../../src/gnome-shell/activation.ts";

const cancelToken = vi.hoisted(() => vi.fn());
vi.mock("../../src/gnome-shell/cancel-token.ts", () => ({ cancelToken }));
const aToken = (value) => ({ value, tookKeyboard: false });

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  cancelToken.mockClear();
});

it("gives a token out once, and then leaves it to its taker", () => {
  offerToken(aToken("a"));
  expect([takeToken(), takeToken()]).toEqual([aToken("a"), undefined]);
  vi.runAllTimers();
  expect(cancelToken).not.toHaveBeenCalled();
});

it("cancels a token when the next click's comes", () => {
  offerToken(aToken("a"));
  offerToken(aToken("b"));
  expect([takeToken(), cancelToken.mock.calls]).toEqual([aToken("b"), [["a"]]]);
});

it("keeps no token for a command that comes much later", () => {
  offerToken(aToken("a"));
  vi.advanceTimersByTime(15_000);
  expect([takeToken(), cancelToken.mock.calls]).toEqual([undefined, [["a"]]]);
});
