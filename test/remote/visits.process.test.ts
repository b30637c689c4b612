// Presence and clicks, where only a marker can tell which ssh client holds a login.
import { afterEach, expect, it, vi } from "vitest";
import { markedClient } from "../../src/remote/marked-login.ts";
import { Visits } from "../../src/remote/visits.ts";

vi.mock("../../src/remote/marked-login.ts", () => ({ markedClient: vi.fn() }));
afterEach(() => {
  vi.restoreAllMocks();
  markedClient.mockReset();
});

const SSH = { pid: 300, name: "ssh", tty: "/dev/pts/9" };

/** The result lets time pass, and asks whether the user looks at a row behind the ssh in front. */
function presence() {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const table = {
    refresh: async () => {},
    get: () => SSH,
    pids: () => [SSH.pid],
    all: () => [SSH],
    argv: () => ["ssh", "devbox"],
    cwd: () => null,
    env: () => ({}),
  };
  const stream = { whoLooks: async () => [[{ sharesPort: true, terminal: "/dev/pts/1" }]] };
  const visits = new Visits({ streamTo: () => stream }, { table }, async () => [true]);
  return async (afterMs) => {
    now += afterMs;
    return (await visits.lookedAt([{ host: "devbox", far: { id: "a" }, surroundings: {} }]))[0];
  };
}

it.each([
  ["found nothing", async () => undefined],
  ["thrown", () => Promise.reject(new Error("no answer"))],
])("searches again after a pause, once a search has %s", async (_, failure) => {
  const isLookedAt = presence();
  markedClient.mockImplementationOnce(failure).mockResolvedValue(SSH);
  expect([await isLookedAt(0), await isLookedAt(1000)]).toEqual([false, false]);
  expect([await isLookedAt(60_000), await isLookedAt(3_600_000)]).toEqual([true, true]);
  expect(markedClient).toHaveBeenCalledTimes(2);
});

it("seldom changes the title of a login that is another machine's", async () => {
  const isLookedAt = presence();
  markedClient.mockResolvedValue(undefined);
  for (let seconds = 0; seconds < 3600; seconds += 10) await isLookedAt(10_000);
  expect(markedClient.mock.calls.length).toBeLessThan(10);
});
