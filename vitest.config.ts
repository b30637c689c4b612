import { defineConfig } from "vitest/config";

const STARTS_PROCESSES = ["test/**/*.process.test.ts", "test/compatibility.test.ts"];
const shared = {
  setupFiles: ["test/support/isolate.ts"],
  testTimeout: 30_000,
  hookTimeout: 30_000,
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...shared,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/e2e/**", "test/desktops/**", ...STARTS_PROCESSES],
        },
      },
      { test: { ...shared, name: "process", include: STARTS_PROCESSES } },
      {
        test: {
          ...shared,
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          testTimeout: 120_000,
          hookTimeout: 120_000,
          fileParallelism: false,
        },
      },
      {
        // test/desktops/run starts each of these files in a desktop of its own.
        test: {
          name: "desktops",
          include: ["test/desktops/*.test.ts"],
          setupFiles: ["test/desktops/support/require-runner.ts"],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
