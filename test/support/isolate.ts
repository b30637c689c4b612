// Runs before every test file: nothing a test does can reach the real home, desktop, tmux or agents.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { removeFolder } from "./systems.ts";

const KEPT =
  /^(PATH|Path|PATHEXT|LANG|LC_ALL|CI|TMPDIR|TEMP|TMP|SystemRoot|ComSpec|COMSPEC|SYSTEMROOT|windir|NODE_ENV|BUN_RUNTIME_TRANSPILER_CACHE_PATH|VITEST.*|BECKON_TEST_.*)$/;
const home = mkdtempSync(join(tmpdir(), "beckon-home-"));

for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  BECKON_PROCESS_ROOT: String(process.pid),
});

afterAll(() => removeFolder(home));
