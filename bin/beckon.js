#!/usr/bin/env sh
// 2>/dev/null; entry=$(readlink -f "$0"); . "${entry%/*}/launch.sh"
// The line above is for sh, which starts Bun without the current folder's .env and bunfig.toml.

if (!globalThis.Bun) {
  await import("./from-node.js");
} else {
  const files = [".env", ".env.local", ".env.development", ".env.development.local"];
  const loaded = process.execArgv.includes("--no-env-file")
    ? []
    : files.filter((name) => Bun.file(name).size > 0);
  if (loaded.length > 0) await forget(loaded);
  await import("../src/main.ts");
}

/** A plain `bun beckon.js` has read the folder's .env before this runs. */
async function forget(files) {
  const { parseEnv } = await import("node:util");
  for (const file of files) {
    const text = await Bun.file(file)
      .text()
      .catch(() => "");
    for (const [name, value] of Object.entries(parseEnv(text)))
      if (process.env[name] === value) delete process.env[name];
  }
}
