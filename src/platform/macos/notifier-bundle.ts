import signature from "../../../node_modules/node-notifier/vendor/mac.noindex/terminal-notifier.app/Contents/_CodeSignature/CodeResources" with {
  type: "file",
};
import info from "../../../node_modules/node-notifier/vendor/mac.noindex/terminal-notifier.app/Contents/Info.plist" with {
  type: "file",
};
import program from "../../../node_modules/node-notifier/vendor/mac.noindex/terminal-notifier.app/Contents/MacOS/terminal-notifier" with {
  type: "file",
};
import kind from "../../../node_modules/node-notifier/vendor/mac.noindex/terminal-notifier.app/Contents/PkgInfo" with {
  type: "file",
};
import strings from "../../../node_modules/node-notifier/vendor/mac.noindex/terminal-notifier.app/Contents/Resources/en.lproj/InfoPlist.strings" with {
  type: "file",
};
import picture from "../../../node_modules/node-notifier/vendor/mac.noindex/terminal-notifier.app/Contents/Resources/Terminal.icns" with {
  type: "file",
};

/** The files of terminal-notifier.app/Contents, and where a single-file build carries each. */
export const BUNDLE: Record<string, string> = {
  "_CodeSignature/CodeResources": signature,
  "Info.plist": info,
  "MacOS/terminal-notifier": program,
  PkgInfo: kind,
  "Resources/en.lproj/InfoPlist.strings": strings,
  "Resources/Terminal.icns": picture,
};
