// The menu-bar process. AppKit needs the main thread for its own run loop, so Bun's timers and
// promises never run here: all work happens in callbacks from AppKit.
import { readSync, writeSync } from "node:fs";
import { codeOf, messageOf } from "../../system/errors.ts";
import { hotKeyTaker } from "./carbon.ts";
import {
  classNamed,
  constantNamed,
  type Id,
  mismatches,
  NIL,
  newObjectWith,
  nsString,
  selectorNamed,
  send,
  withPool,
} from "./objc.ts";
import type { Report, Update } from "./protocol.ts";
import { CLICK_METHOD, StatusItem } from "./status-item.ts";

/** The activation policy of an application with no Dock icon and no menus of its own. */
const ACCESSORY = 1;
const INPUT_METHOD = "inputArrived:";
const FRONT_METHOD = "frontChanged:";
const COVER_METHOD = "coverChanged:";

/** Shows what standard input says until it closes. A fault is one line on stderr, and exit 1. */
export function runMenuBar(): void {
  const decoder = new TextDecoder();
  const chunk = Buffer.alloc(64 << 10);
  let unfinishedLine = "";
  let item: StatusItem | undefined;
  let isReady = false;
  let input = NIL;
  let modes = NIL;
  const takeKey = hotKeyTaker(() => report({ type: "key-pressed" }));

  function onLaunched(): void {
    item = new StatusItem(delegate);
    input = send(send(classNamed("NSFileHandle"), "fileHandleWithStandardInput"), "retain");
    // While a menu is open, the run loop is in the mode for tracking events.
    modes = send(classNamed("NSMutableArray"), "new");
    send(modes, "addObject:", constantNamed("NSDefaultRunLoopMode"));
    send(modes, "addObject:", constantNamed("NSEventTrackingRunLoopMode"));
    const centre = send(classNamed("NSNotificationCenter"), "defaultCenter");
    const workspace = send(classNamed("NSWorkspace"), "sharedWorkspace");
    const activation = nsString("NSWorkspaceDidActivateApplicationNotification");
    observe(centre, INPUT_METHOD, NIL, input);
    observe(centre, COVER_METHOD, nsString("NSWindowDidChangeOcclusionStateNotification"), NIL);
    observe(send(workspace, "notificationCenter"), FRONT_METHOD, activation, NIL);
    send(input, "waitForDataInBackgroundAndNotifyForModes:", modes);
  }

  function observe(centre: Id, method: string, name: Id, sender: Id): void {
    send(
      centre,
      "addObserver:selector:name:object:",
      delegate,
      selectorNamed(method),
      name,
      sender,
    );
  }

  function reportCover(): void {
    if (item) report({ type: "covered", isCovered: item.isCovered });
  }

  function onInput(): void {
    const text = decoder.decode(readInput(chunk), { stream: true });
    const lines = (unfinishedLine + text).split("\n");
    unfinishedLine = lines.pop() ?? "";
    for (const line of lines) apply(JSON.parse(line));
    send(input, "waitForDataInBackgroundAndNotifyForModes:", modes);
  }

  function apply({ face, menu, key }: Update): void {
    if (face) item?.setFace(face);
    if (menu) item?.setMenu(menu);
    if (key) report({ type: "key-answered", status: takeKey(key) });
    if (key === null) takeKey(null);
    if (isReady) return;
    isReady = true;
    report({ type: "ready" });
    reportCover();
  }

  function onClick(menuItem: Id): void {
    const command = item?.commandOf(menuItem);
    if (command) report({ type: "clicked", command });
  }

  const wrong = mismatches();
  if (wrong.length > 0) throw new Error(`AppKit is not as expected: ${wrong.join(", ")}`);
  const delegate = newObjectWith("BeckonDelegate", {
    "applicationDidFinishLaunching:": guarded(onLaunched),
    // AppKit takes the script's path for a document, and shows a dialog if nothing accepts it.
    "application:openFile:": () => {},
    [INPUT_METHOD]: guarded(onInput),
    [FRONT_METHOD]: guarded(() => report({ type: "front-changed" })),
    [COVER_METHOD]: guarded(reportCover),
    [CLICK_METHOD]: guarded(onClick),
  });
  withPool(() => {
    const application = send(classNamed("NSApplication"), "sharedApplication");
    send(application, "setActivationPolicy:", ACCESSORY);
    send(application, "setDelegate:", delegate);
    send(application, "run");
  });
}

/** An error cannot travel up through AppKit's frames, so it ends the process here. */
function guarded(method: (sender: Id) => void): (sender: Id) => void {
  return (sender) => {
    try {
      withPool(() => method(sender));
    } catch (error) {
      writeSync(2, `${messageOf(error)}\n`);
      process.exit(1);
    }
  };
}

/** The input also closes when Beckon is killed, so no icon is ever left behind. */
function readInput(chunk: Buffer): Buffer {
  try {
    const length = readSync(0, chunk);
    return length > 0 ? chunk.subarray(0, length) : process.exit(0);
  } catch (error) {
    if (codeOf(error) === "EAGAIN") return chunk.subarray(0, 0);
    throw error;
  }
}

function report(message: Report): void {
  writeSync(1, `${JSON.stringify(message)}\n`);
}
