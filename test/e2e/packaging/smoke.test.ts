// The smoke test of the GitHub workflow, and with it `doctor --try`, on a real Linux desktop.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { execute } from "../../setup/support.ts";
import { ENTRY, tempFolder } from "../../support/beckon.ts";
import { PANEL_PROGRAMS } from "../../support/desktop.ts";
import { describeWith } from "../../support/needs.ts";
import { machine, ROOT } from "./machine.ts";

async function smoke(env, ...flags) {
  const out = tempFolder();
  const script = join(ROOT, "scripts/smoke/run.ts");
  const ran = await execute([process.execPath, script, "--out", out, ...flags], { env });
  return { ...ran, out, lines: ran.stdout.trim().split("\n") };
}

describeWith(
  { ...PANEL_PROGRAMS, xterm: "xterm", npm: "npm", curl: "curl" },
  "the smoke test",
  () => {
    it("passes with the packed tarball, and keeps its screenshots", async () => {
      const { code, lines, stderr, out } = await smoke(machine("npm").env);
      const inXterm = ["icon", "notification", "focus", "presence", "doctor --try"];
      const checks = ["login item", "hook, /bin/sh", "icon, count"];
      expect(lines, stderr).toEqual(
        [...checks, ...inXterm.map((part) => `xterm, ${part}`), "uninstall"].map(
          (name) => `${name}: passed`,
        ),
      );
      expect(code).toBe(0);
      expect(fs.readdirSync(out)).toContain("icon-count.png");
    }, 300_000);

    it("fails without a notification server, and the trial gives the remedy and no path", async () => {
      const { code, lines, out } = await smoke({}, "--beckon", ENTRY, "--without-notifications");
      expect([code, lines.filter((line) => !line.endsWith(": passed"))]).toEqual([
        1,
        [expect.stringMatching(/^xterm, notification: FAILED/)],
      ]);
      const report = fs.readFileSync(join(out, "trial-xterm.json"), "utf8");
      expect(JSON.parse(report).ok).toBe(false);
      expect(report).toContain("dunst");
      expect(report).not.toContain("/");
    }, 300_000);
  },
);
