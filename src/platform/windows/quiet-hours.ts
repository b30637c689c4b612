import { dlopen } from "bun:ffi";

// No documented call tells of Do Not Disturb.
const ntdll = dlopen("ntdll.dll", {
  NtQueryWnfStateData: { args: ["ptr", "ptr", "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
}).symbols;

const ACTIVE_PROFILE = new BigUint64Array([0x0d83063ea3bf1c75n]);

/** The profile is 0 for off, 1 for priority only and 2 for alarms only. */
export function isInQuietHours(): boolean {
  const [stamp, profile, size] = [new Uint32Array(1), new Uint32Array(1), new Uint32Array([4])];
  const status = ntdll.NtQueryWnfStateData(ACTIVE_PROFILE, null, null, stamp, profile, size);
  return status === 0 && profile[0] !== 0;
}
