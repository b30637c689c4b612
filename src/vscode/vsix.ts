import { version } from "../../package.json";
import { editorScript } from "./build.ts";
import { KEYBOARD_VIEW, NEXT_COMMAND, SETTINGS_FILE } from "./protocol.ts";

export const EXTENSION_ID = "beckon-tray.beckon";

const MANIFEST = {
  publisher: "beckon-tray",
  name: "beckon",
  displayName: "Beckon",
  description: "Shows Beckon's count, and lets it take you to an agent's terminal.",
  license: "MIT",
  engines: { vscode: "^1.85.0" },
  main: "extension.js",
  // In a remote window it stays on the user's machine, where Beckon is.
  extensionKind: ["ui", "workspace"],
  capabilities: { untrustedWorkspaces: { supported: true }, virtualWorkspaces: true },
  activationEvents: ["onStartupFinished"],
  contributes: {
    commands: [{ command: NEXT_COMMAND, category: "Beckon", title: "Go to the Next Agent" }],
    views: {
      explorer: [
        {
          id: KEYBOARD_VIEW,
          name: "Beckon",
          visibility: "hidden",
          when: "focusedView == terminal || terminalEditorFocus",
        },
      ],
    },
  },
};

export interface Vsix {
  /** Beckon's, with a digest of the content, so that the version alone tells an outdated copy. */
  version: string;
  bytes(): Promise<Uint8Array>;
}

/** The extension as editors install it, for the Beckon whose endpoint.json is at that path. */
export async function buildVsix(endpoint: string): Promise<Vsix> {
  const [script, settings] = [await editorScript(), JSON.stringify({ endpoint })];
  const digest = Bun.hash.crc32(JSON.stringify([MANIFEST, script, settings])).toString(16);
  const manifest = { ...MANIFEST, version: `${version}-b${digest}` };
  return {
    version: manifest.version,
    bytes: async () =>
      (await import("fflate")).zipSync({
        "extension/package.json": Buffer.from(JSON.stringify(manifest, null, 2)),
        "extension/extension.js": Buffer.from(script),
        [`extension/${SETTINGS_FILE}`]: Buffer.from(settings),
      }),
  };
}
