// A stand-in for a container: a home of its own, and a command that runs a program there.
import * as fs from "node:fs";
import { join } from "node:path";
import { quoteSh } from "../../src/system/quote.ts";
import { tempFolder } from "./beckon.ts";

export function aContainer() {
  const folder = tempFolder();
  const home = join(folder, "home");
  const write = (path, content, mode = 0o644) => {
    fs.mkdirSync(join(home, path, ".."), { recursive: true });
    fs.writeFileSync(join(home, path), content, { mode });
    return join(home, path);
  };
  fs.mkdirSync(join(home, ".local/bin"), { recursive: true });
  fs.symlinkSync(process.execPath, join(home, ".local/bin/bun"));
  const [stopped, enter] = [join(folder, "stopped"), join(folder, "enter")];
  const env = [`HOME=${home}`, `PATH=${process.env.PATH}`, `BECKON_PROCESS_ROOT=${process.pid}`];
  const script = `#!/bin/sh
[ ! -e ${quoteSh(stopped)} ] || { echo "container box is not running" >&2; exit 1; }
while [ "$1" != -- ]; do shift; done; shift
exec env -i ${env.map(quoteSh).join(" ")} "$@"`;
  fs.writeFileSync(enter, script, { mode: 0o755 });
  return {
    home,
    write,
    read: (path) => fs.readFileSync(join(home, path), "utf8"),
    /** Shaped like kubectl's, with options and a `--` of its own. */
    command: [enter, "exec", "-i", "box", "--"],
    refuse: () => fs.writeFileSync(stopped, ""),
    admit: () => fs.rmSync(stopped),
  };
}
