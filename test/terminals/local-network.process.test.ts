import { expect, it, onTestFinished, vi } from "vitest";
import {
  withAdviceForSsh,
  withLocalNetworkAdvice,
} from "../../src/platform/macos/local-network.ts";
import { describeWith } from "../support/needs.ts";
import { stage } from "./staged.ts";

vi.mock("../../src/system/run.ts", async () => (await import("./staged-run.ts")).stagedRun);

const NO_ROUTE = "ssh: connect to host 127.0.0.1 port PORT: No route to host";

describeWith({}, "the local network on macOS", () => {
  it("is named in Beckon.app alone, whose own process then tries the address once", async () => {
    const reached = Promise.withResolvers();
    const socket = { open: reached.resolve, data() {} };
    const server = Bun.listen({ hostname: "127.0.0.1", port: 0, socket });
    onTestFinished(() => server.stop(true));
    const complaint = NO_ROUTE.replace("PORT", server.port);
    const calls = stage({ platform: "darwin" });
    expect([withAdviceForSsh(complaint), calls]).toEqual([complaint, []]);

    vi.stubEnv("BECKON_APP", "1");
    const advised = [
      withAdviceForSsh(complaint),
      withAdviceForSsh("Permission denied"),
      withLocalNetworkAdvice("failed", new URL("http://nas.local/a")),
      withLocalNetworkAdvice("failed", new URL("https://push.example/a")),
    ];
    expect(advised.map((cause) => cause.includes("Local Network"))).toEqual([
      true,
      false,
      true,
      false,
    ]);
    expect(calls.map((call) => call.slice(0, 5))).toEqual([
      ["open", "-n", "-g", expect.stringMatching(/Beckon\.app$/), "--args"],
    ]);
    const app = Bun.spawn([process.execPath, ...calls[0].slice(5)]);
    onTestFinished(() => app.kill());
    await reached.promise;
  });
});
