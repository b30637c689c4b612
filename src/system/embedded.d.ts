// Imported `with { type: "file" }`: the path of the file, which a single-file build carries inside
// itself.
declare module "systray2/traybin/*";
declare module "*.exe";
declare module "*.icns";
declare module "*.plist";
declare module "*.png";
declare module "*.strings";
declare module "*/CodeResources";
declare module "*/MacOS/terminal-notifier";
declare module "*/PkgInfo";
