import { expect, it, vi } from "vitest";
import { gnomeExtension } from "../../src/setup/gnome-extension.ts";
import { Review } from "../../src/setup/review.ts";

it("says each step once: the logout that an extension needs, and a remedy that two parts share", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const review = new Review({ yes: true });
  review.offer("install", { ...gnomeExtension, install: async () => "Log out and in again." });
  await review.carryOut();
  log.mockRestore();
  const fault = (part, remedy) => ({ part, ok: false, detail: "down", remedy });
  review.addFaults([
    fault("tray", "Log out and in again, and check that Beckon is switched on."),
    fault("files", "Free some disk space."),
    fault("database", "Free some disk space."),
  ]);
  expect([...review.toDo]).toEqual([
    "Log out and in again.",
    "Fix the files (down). Free some disk space.",
  ]);
});
