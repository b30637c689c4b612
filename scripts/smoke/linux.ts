import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { quoteSh } from "../../src/system/quote.ts";
import { type Desktop, startDesktop } from "../../test/support/desktop.ts";
import { launch, type System, succeed } from "./system.ts";

let desktop: Desktop | undefined;
let home = "";

function property(address: string, kind: string, name: string): Promise<string> {
  const [, service, path] = /^([^/]+)(.*)$/.exec(address) ?? [];
  const get = ["org.freedesktop.DBus.Properties.Get", `string:org.kde.${kind}`, `string:${name}`];
  return succeed(["dbus-send", "--print-reply", `--dest=${service}`, path || `/${kind}`, ...get]);
}

/** A throwaway home and desktop, so that it is safe on any machine. */
export function linux(withNotifications: boolean): System {
  return {
    async prepare() {
      desktop = await startDesktop({ panel: true });
      if (!withNotifications) await desktop.notifications.stop();
      home = mkdtempSync(join(tmpdir(), "beckon-smoke-"));
      for (const name of Object.keys(process.env))
        if (!/^(PATH|TMPDIR)$/.test(name)) delete process.env[name];
      const own = { HOME: home, TERMINAL: "xterm", BECKON_PROCESS_ROOT: `${process.pid}` };
      Object.assign(process.env, desktop.env, own);
    },
    async finish() {
      await desktop?.stop();
      if (home) rmSync(home, { recursive: true, force: true });
    },
    async logIn() {
      const entry = await Bun.file(join(home, ".config/autostart/beckon.desktop")).text();
      launch(["/bin/sh", "-c", `exec ${/^Exec=(.*)$/m.exec(entry)?.[1]}`]);
    },
    shells: [["/bin/sh", "-c"]],
    async iconText() {
      const kind = "StatusNotifierWatcher";
      const items = await property(`org.kde.${kind}`, kind, "RegisteredStatusNotifierItems");
      const tip = await property(/"(.*)"/.exec(items)?.[1] ?? "", "StatusNotifierItem", "ToolTip");
      return /string "(.+)"/.exec(tip)?.[1] ?? "";
    },
    terminals: {
      xterm: async (command, file) =>
        launch(["xterm", "-e", "sh", "-c", `${command.map(quoteSh).join(" ")} >${quoteSh(file)}`]),
    },
    pressKey: () => succeed(["xdotool", "key", "shift"]),
    screenshot: (file) => succeed(["import", "-window", "root", file]),
    unsure: [],
  };
}
