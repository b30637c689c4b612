/** What a method takes and returns. A size is two arguments, its width and its height. */
export type Kind = "object" | "selector" | "integer" | "bytes" | "double" | "size" | "void";

/** The classes that have the method ("+" marks a class method), its result, and its arguments. */
export type Signature = readonly [owners: string, returns: Kind, ...takes: Kind[]];

/** Every Objective-C method that Beckon calls. Each is compared with the runtime's at the start. */
export const METHODS = {
  alloc: ["+NSObject", "object"],
  new: ["+NSObject", "object"],
  retain: ["NSObject", "object"],
  release: ["NSObject", "void"],

  "stringWithUTF8String:": ["+NSString", "object", "bytes"],
  "dataWithBytes:length:": ["+NSData", "object", "bytes", "integer"],
  "addObject:": ["NSMutableArray", "void", "object"],

  defaultCenter: ["+NSNotificationCenter", "object"],
  "addObserver:selector:name:object:": [
    "NSNotificationCenter",
    "void",
    "object",
    "selector",
    "object",
    "object",
  ],
  fileHandleWithStandardInput: ["+NSFileHandle", "object"],
  "waitForDataInBackgroundAndNotifyForModes:": ["NSFileHandle", "void", "object"],

  sharedApplication: ["+NSApplication", "object"],
  "setActivationPolicy:": ["NSApplication", "integer", "integer"],
  "setDelegate:": ["NSApplication", "void", "object"],
  run: ["NSApplication", "void"],

  sharedWorkspace: ["+NSWorkspace", "object"],
  notificationCenter: ["NSWorkspace", "object"],

  systemStatusBar: ["+NSStatusBar", "object"],
  "statusItemWithLength:": ["NSStatusBar", "object", "double"],
  button: ["NSStatusItem", "object"],
  "setMenu:": ["NSStatusItem", "void", "object"],
  "setImagePosition:": ["NSButton", "void", "integer"],
  "setToolTip:": ["NSButton", "void", "object"],
  window: ["NSButton", "object"],
  occlusionState: ["NSWindow", "integer"],

  "initWithData:": ["NSImage", "object", "object"],
  "setSize:": ["NSImage", "void", "size"],
  "setTemplate:": ["NSImage", "void", "integer"],

  "setAutoenablesItems:": ["NSMenu", "void", "integer"],
  "insertItem:atIndex:": ["NSMenu", "void", "object", "integer"],
  "removeItem:": ["NSMenu", "void", "object"],

  separatorItem: ["+NSMenuItem", "object"],
  "setTitle:": ["NSMenuItem NSButton", "void", "object"],
  "setImage:": ["NSMenuItem NSButton", "void", "object"],
  "setEnabled:": ["NSMenuItem", "void", "integer"],
  "setState:": ["NSMenuItem", "void", "integer"],
  "setTarget:": ["NSMenuItem", "void", "object"],
  "setAction:": ["NSMenuItem", "void", "selector"],
  "setSubmenu:": ["NSMenuItem", "void", "object"],
  "setTag:": ["NSMenuItem", "void", "integer"],
  tag: ["NSMenuItem", "integer"],
} as const satisfies Record<string, Signature>;

export type Selector = keyof typeof METHODS;

/** The kinds in a method's type encoding, such as "v24@0:8@16", without receiver and selector. */
export function kindsIn(encoding: string): string[] {
  // The digits are offsets, and these letters are qualifiers such as const.
  const types = encoding.match(/\{[^}]*\}|\^r?.|[^\drnNoORV]/g) ?? [];
  return types.toSpliced(1, 2).map(kindOf);
}

function kindOf(type: string): string {
  if (/^\{\w+=dd\}$/.test(type)) return "size";
  if (type === "*" || type.startsWith("^")) return "bytes";
  // BOOL is "c", "C" or "B", by processor and runtime. All integers travel in the same registers.
  if (/^[BcCsSiIlLqQ]$/.test(type)) return "integer";
  const others: Record<string, Kind> = { "@": "object", ":": "selector", d: "double", v: "void" };
  return others[type] ?? type;
}
