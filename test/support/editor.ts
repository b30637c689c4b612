// VS Code on a test's desktop: code-server in Chromium's app windows, arranged as the desktop build
// is. One process owns every window and is the ancestor of every terminal, the processes between
// are called `code`, and extensions are in ~/.vscode. It needs no test runner.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { type Desktop, until } from "./desktop.ts";

/** For `describeWith`. conda-forge has code-server. */
export const EDITOR_PROGRAMS = {
  "code-server": "code-server",
  chromium: "chromium",
  xset: "x11-xserver-utils",
};

const SETTINGS = {
  "workbench.startupEditor": "none",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "chat.disableAIFeatures": true,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "terminal.integrated.gpuAcceleration": "off",
  "terminal.integrated.shellIntegration.enabled": false,
};
const BROWSER_FLAGS = `--class=Code --window-size=1010,700 --no-sandbox --test-type --no-first-run
  --disable-gpu --disable-component-update --disable-background-networking --password-store=basic
  --disable-background-timer-throttling --disable-backgrounding-occluded-windows
  --disable-renderer-backgrounding`.split(/\s+/);

/** Puts the editor into `home`. `bin` is the folder of its `code` command. */
export function anEditor(desktop: Desktop, home: string, settings: object = {}) {
  const prefix = dirname(dirname(Bun.which("code-server", { PATH: process.env.PATH }) ?? ""));
  const [bin, data] = [join(home, "bin"), join(home, ".config/Code")];
  const node = join(home, "editor/code");
  for (const folder of [bin, dirname(node), join(data, "User"), join(home, ".vscode/extensions")])
    fs.mkdirSync(folder, { recursive: true });
  // Node would follow a symbolic link, and name its children `node`.
  fs.copyFileSync(join(prefix, "bin/node"), node);
  fs.writeFileSync(join(data, "User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
  fs.writeFileSync(
    join(bin, "code"),
    `#!/bin/sh
export EXTENSIONS_GALLERY='{}' LD_LIBRARY_PATH='${prefix}/lib'
exec '${node}' '${prefix}/share/code-server/out/node/entry.js' --disable-telemetry \\
  --disable-update-check --extensions-dir ~/.vscode/extensions --user-data-dir '${data}' "$@"
`,
    { mode: 0o755 },
  );
  let address: string | undefined;

  /** Opens a folder's window, and gives its id. */
  async function open(folder: string): Promise<string> {
    // On a busy machine a key would stay down for long enough to repeat.
    await desktop.run("xset", "r", "off");
    const isFirst = !address;
    address ??= freeAddress();
    const server = `'${bin}/code' --auth none --bind-addr ${address} --disable-proxy --disable-workspace-trust &
      until curl -sf --noproxy '*' http://${address}/healthz; do sleep 0.2; done;`;
    const window = [`--app=http://${address}/?folder=${folder}`, `--user-data-dir=${home}/browser`];
    desktop.launch(
      [
        "sh",
        "-c",
        `${isFirst ? server : ""} exec "$@"`,
        "sh",
        "chromium",
        ...window,
        ...BROWSER_FLAGS,
      ],
      { HOME: home, SHELL: "/bin/sh" },
    );
    const title = `${folder.split("/").at(-1)} - code-server`;
    const find = () => desktop.run("xdotool", "search", "--onlyvisible", "--name", title);
    await until(async () => (await find()) !== "", title, 180_000);
    const id = await find();
    await desktop.run("xdotool", "set_window", "--classname", "code", "--class", "Code", id);
    return id;
  }
  return { bin, open };
}

function freeAddress(): string {
  const listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { port } = listener;
  listener.stop();
  return `127.0.0.1:${port}`;
}
