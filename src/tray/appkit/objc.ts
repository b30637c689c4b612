// Calls into Objective-C through bun:ffi. Importing this file loads AppKit.
import { CFunction, dlopen, type FFITypeOrString, JSCallback, read } from "bun:ffi";
import { type Kind, kindsIn, METHODS, type Selector, type Signature } from "./methods.ts";

/** An object. It travels as u64: as a pointer, the high bits of a short string would be lost. */
export type Id = bigint;
export const NIL: Id = 0n;

type Argument = bigint | number | Uint8Array;

const APPKIT = "/System/Library/Frameworks/AppKit.framework/AppKit";
const OBJC = "/usr/lib/libobjc.A.dylib";
const RTLD_LAZY = 1;

const FFI_TYPES: Record<Kind, FFITypeOrString[]> = {
  object: ["u64"],
  selector: ["u64"],
  integer: ["i64"],
  bytes: ["ptr"],
  double: ["f64"],
  size: ["f64", "f64"],
  void: ["void"],
};

const loader = dlopen("/usr/lib/libSystem.B.dylib", {
  dlopen: { args: ["ptr", "i32"], returns: "u64" },
  dlsym: { args: ["u64", "ptr"], returns: "ptr" },
}).symbols;

const runtime = dlopen(OBJC, {
  objc_getClass: { args: ["ptr"], returns: "u64" },
  sel_registerName: { args: ["ptr"], returns: "u64" },
  class_getInstanceMethod: { args: ["u64", "u64"], returns: "u64" },
  class_getClassMethod: { args: ["u64", "u64"], returns: "u64" },
  method_getTypeEncoding: { args: ["u64"], returns: "cstring" },
  objc_allocateClassPair: { args: ["u64", "ptr", "u64"], returns: "u64" },
  class_addMethod: { args: ["u64", "u64", "ptr", "ptr"], returns: "bool" },
  objc_registerClassPair: { args: ["u64"], returns: "void" },
}).symbols;

const appKit = loader.dlopen(cString(APPKIT), RTLD_LAZY);
if (!appKit) throw new Error("AppKit could not be loaded");
const messageSend = addressOf(loader.dlopen(cString(OBJC), RTLD_LAZY), "objc_msgSend");

const senders = new Map<Selector, (receiver: Id, args: Argument[]) => Id>();
/** The runtime calls these for as long as the process lives, so they must never be collected. */
const callbacks: JSCallback[] = [];

export function send(receiver: Id, selector: Selector, ...args: Argument[]): Id {
  const sender = senders.get(selector) ?? senderOf(selector);
  senders.set(selector, sender);
  return sender(receiver, args);
}

export function classNamed(name: string): Id {
  const found = runtime.objc_getClass(cString(name));
  if (!found) throw new Error(`there is no class ${name}`);
  return found;
}

export function selectorNamed(name: string): bigint {
  return runtime.sel_registerName(cString(name));
}

/** An object that AppKit exports under a name, such as a mode of the run loop. */
export function constantNamed(name: string): Id {
  return read.u64(addressOf(appKit, name));
}

/** An NSString that lives until the current pool ends. */
export function nsString(text: string): Id {
  return send(classNamed("NSString"), "stringWithUTF8String:", cString(text));
}

/** Frees the temporary objects that `task` makes. */
export function withPool(task: () => void): void {
  const pool = send(classNamed("NSAutoreleasePool"), "new");
  task();
  send(pool, "release");
}

/**
 * An object of a new class with these methods. Each takes only objects, is given the first of them,
 * and answers YES, which a caller that expects nothing ignores.
 */
export function newObjectWith(className: string, methods: Record<string, (first: Id) => void>): Id {
  const made = runtime.objc_allocateClassPair(classNamed("NSObject"), cString(className), 0n);
  for (const [name, method] of Object.entries(methods)) {
    const answer = (_self: Id, _selector: bigint, first: Id) => {
      method(BigInt(first));
      return true;
    };
    const callback = new JSCallback(answer, { args: ["u64", "u64", "u64"], returns: "bool" });
    callbacks.push(callback);
    const encoding = `c@:${"@".repeat(name.split(":").length - 1)}`;
    runtime.class_addMethod(made, selectorNamed(name), callback.ptr, cString(encoding));
  }
  runtime.objc_registerClassPair(made);
  return send(made, "new");
}

/** The methods that the runtime lacks or declares otherwise. A call of one could crash. */
export function mismatches(methods: Record<string, Signature> = METHODS): string[] {
  return Object.entries(methods).flatMap(([name, [owners, ...kinds]]) =>
    owners.split(" ").flatMap((owner) => {
      const find = owner.startsWith("+")
        ? runtime.class_getClassMethod
        : runtime.class_getInstanceMethod;
      const method = find(classNamed(owner.replace("+", "")), selectorNamed(name));
      if (!method) return [`${owner} has no ${name}`];
      const encoding = String(runtime.method_getTypeEncoding(method));
      return Bun.deepEquals(kindsIn(encoding), kinds) ? [] : [`${owner} ${name} is ${encoding}`];
    }),
  );
}

/** objc_msgSend has no signature of its own, so it is bound once for each method. */
function senderOf(name: Selector): (receiver: Id, args: Argument[]) => Id {
  const [, returns, ...takes] = METHODS[name];
  const call = CFunction({
    ptr: messageSend,
    args: ["u64", "u64", ...takes.flatMap((kind) => FFI_TYPES[kind])],
    returns: FFI_TYPES[returns][0],
  });
  const selector = selectorNamed(name);
  return (receiver, args) => BigInt(call(receiver, selector, ...args) ?? 0);
}

function addressOf(library: bigint, name: string) {
  const address = loader.dlsym(library, cString(name));
  if (!address) throw new Error(`there is no symbol ${name}`);
  return address;
}

function cString(text: string): Buffer {
  return Buffer.from(`${text}\0`);
}
