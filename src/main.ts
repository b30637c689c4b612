import { runCli } from "./cli/cli.ts";
import { messageOf } from "./system/errors.ts";
import { MENU_BAR_ARGUMENT } from "./tray/appkit/protocol.ts";

const args = process.argv.slice(2);

// Not awaited: a build with bytecode allows no top-level await.
void (args[0] === MENU_BAR_ARGUMENT ? becomeMenuBar() : runCli(args)).then((code) =>
  process.exit(code),
);

/** On macOS the watcher starts this same program a second time, to draw its item. */
async function becomeMenuBar(): Promise<number> {
  try {
    (await import("./tray/appkit/process.ts")).runMenuBar();
    return 0;
  } catch (error) {
    console.error(messageOf(error));
    return 1;
  }
}
