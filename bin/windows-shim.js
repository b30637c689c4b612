// npm builds its Windows command from the entry's first line, after this has run, and Windows has no sh.
import { readFileSync, writeFileSync } from "node:fs";

if (process.platform === "win32" && process.env.npm_config_global === "true") {
  const entry = new URL("beckon.js", import.meta.url);
  writeFileSync(entry, readFileSync(entry, "utf8").replace("#!/bin/sh", "#!/usr/bin/env node"));
}
