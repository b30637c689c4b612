import { expect, it } from "vitest";
import { socketOf } from "../../src/remote/hosts.ts";
import { retryPause } from "../../src/remote/link.ts";
import { planTunnel } from "../../src/remote/tunnel.ts";

const remote = {
  host: "devbox",
  token: "t".repeat(43),
  ssh: { folder: "/home/dev/.beckon-remote", profiles: [] },
};

it("forwards on ssh's own command line on Windows, which has no control sockets", () => {
  const { connect, forward } = planTunnel(remote, 4000, "abc123", { posix: false });
  expect([forward, connect.includes("-S")]).toEqual([null, false]);
  expect(connect.slice(-9).join(" ")).toBe(
    `-o ExitOnForwardFailure=yes -R ${socketOf(remote)}.abc123:127.0.0.1:4000 -- devbox sh -s beckon-link`,
  );
});

it.each([true, false])("keeps the token out of every command (POSIX: %s)", (posix) => {
  expect(JSON.stringify(planTunnel(remote, 4000, "abc123", { posix }))).not.toContain(remote.token);
});

it("tries again soon, then each minute, and seldom where the key is refused", () => {
  expect(
    [0, 1, 5, 29, 30, 5000].map((failures) => retryPause(failures, "Connection refused") / 1000),
  ).toEqual([1, 2, 10, 10, 60, 60]);
  expect(
    [0, 3].map(
      (failures) => retryPause(failures, "dev@devbox: Permission denied (publickey).") / 1000,
    ),
  ).toEqual([1, 300]);
});
