import { platform } from "../platform/current.ts";
import { userHome } from "../platform/paths.ts";
import { run } from "../system/run.ts";

/** Whether the user has silenced notifications; false where that cannot be read. */
export function doNotDisturb(): Promise<boolean> {
  return platform.doNotDisturb(userHome(), run);
}
