import { dlopen } from "bun:ffi";

const CORE_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics";
const HARDWARE_EVENTS = 1;
const ANY_INPUT = 0xffff_ffff;

let secondsSince: ((source: number, event: number) => number) | undefined;

/** The time since the last key or move of the mouse. It needs no permission. Throws if not told. */
export function idleMs(library: string = CORE_GRAPHICS): number {
  secondsSince ??= dlopen(library, {
    CGEventSourceSecondsSinceLastEventType: { args: ["i32", "u32"], returns: "f64" },
  }).symbols.CGEventSourceSecondsSinceLastEventType;
  const seconds = secondsSince(HARDWARE_EVENTS, ANY_INPUT);
  const isPlausible = Number.isFinite(seconds) && seconds >= 0;
  if (!isPlausible) throw new Error(`CoreGraphics gave an idle time of ${seconds}`);
  return seconds * 1000;
}
