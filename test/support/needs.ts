import { describe, it } from "vitest";
import { onWindows } from "./systems.ts";

/**
 * `describe` for tests that need programs, given as { program: package }.
 * Where one is missing they skip with the package's name; with CI=true they fail.
 * They are driven by sh, so Windows skips them all.
 */
export function describeWith(programs, title, body) {
  // A skipped `describe` still runs its body, which may look for a program.
  if (onWindows) return it.skip(`${title} (needs POSIX)`, body);
  const missing = [
    ...new Set(
      Object.keys(programs).flatMap((program) =>
        Bun.which(program, { PATH: process.env.PATH }) ? [] : programs[program],
      ),
    ),
  ];
  if (missing.length === 0) return describe(title, body);
  if (process.env.CI === "true" && process.platform === "linux")
    throw new Error(`${title}: install ${missing.join(" ")}`);
  console.warn(`Skipped "${title}": install ${missing.join(" ")}`);
  return describe.skip(`${title} (install ${missing.join(" ")})`, body);
}
