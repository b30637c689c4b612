import { join } from "node:path";
import { defineConfig } from "vitest/config";

const STARTS_PROCESSES = ["test/**/*.process.test.ts", "test/compatibility.test.ts"];
/** These kill, flood and restart real watchers, which takes long. */
const FAULTS = ["app/faults", "app/state-folder", "http/limits", "setup/restart"].map(
  (name) => `test/${name}.process.test.ts`,
);
/** These mock nothing and keep no state in a module, so a worker loads the source once for all. */
const SHARES_MODULES = ["test/{agents,engine,remote,sessions,stats,store}/**/*.test.ts"];
/** Bun keeps transpiled source in the home folder, so each throwaway home would start with none. */
const ONE_TRANSPILER_CACHE = {
  BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(import.meta.dirname, "node_modules/.cache/transpiled"),
};
const shared = {
  setupFiles: ["test/support/isolate.ts"],
  testTimeout: 30_000,
  hookTimeout: 30_000,
};

export default defineConfig({
  test: {
    // More workers than cores, since tests that start processes mostly wait.
    maxWorkers: 4,
    projects: [
      {
        test: {
          ...shared,
          name: "unit-core",
          include: SHARES_MODULES,
          exclude: STARTS_PROCESSES,
          isolate: false,
        },
      },
      {
        test: {
          ...shared,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/e2e/**", "test/desktops/**", ...STARTS_PROCESSES, ...SHARES_MODULES],
        },
      },
      {
        test: {
          ...shared,
          name: "process",
          include: STARTS_PROCESSES,
          exclude: FAULTS,
          env: ONE_TRANSPILER_CACHE,
        },
      },
      { test: { ...shared, name: "faults", include: FAULTS } },
      {
        test: {
          ...shared,
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          testTimeout: 120_000,
          hookTimeout: 120_000,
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
