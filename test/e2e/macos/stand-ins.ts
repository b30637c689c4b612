import { execFileSync } from "node:child_process";
import { join } from "node:path";

const here = (name) => join(import.meta.dirname, name);
const gcc = (...args) => execFileSync("gcc", ["-shared", "-fPIC", ...args]);

/** The stand-in for libSystem, as a file in `folder`. */
export function buildLibSystem(folder, shift = 0) {
  const library = join(folder, `libsystem-${shift}.so`);
  // Without -Bsymbolic, a libc that has its own sysctl would answer.
  gcc(here("libsystem.c"), `-DSHIFT=${shift}`, "-Wl,-Bsymbolic", "-o", library);
  return library;
}

/**
 * A value for LD_PRELOAD under which Apple's paths lead to GNUstep, so that the menu-bar process
 * runs unchanged: dlopen first looks for a loaded library whose own name is the path.
 */
export function buildAppKit(folder) {
  const standIn = join(folder, "objc.so");
  const gnustep = ["-lgnustep-gui", "-lgnustep-base", "-lobjc"];
  const flags = [
    "-std=gnu11",
    "-fconstant-string-class=NSConstantString",
    "-I/usr/include/GNUstep",
  ];
  gcc(here("objc.m"), ...flags, "-w", ...gnustep, "-o", standIn);
  const paths = [
    "/usr/lib/libSystem.B.dylib",
    "/usr/lib/libobjc.A.dylib",
    "/System/Library/Frameworks/AppKit.framework/AppKit",
    "/System/Library/Frameworks/Carbon.framework/Carbon",
  ];
  return paths
    .map((path, index) => {
      const alias = join(folder, `alias-${index}.so`);
      gcc(`-Wl,-soname,${path}`, "-Wl,--no-as-needed", standIn, "-o", alias);
      return alias;
    })
    .join(":");
}
