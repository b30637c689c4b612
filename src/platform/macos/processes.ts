import { messageOf } from "../../system/errors.ts";
import type { Health } from "../../system/health.ts";
import type { ProcessTable } from "../../system/processes.ts";
import { nativeProcesses } from "./native-processes.ts";
import { psProcesses } from "./ps-processes.ts";

/** The kernel's own table if it tells the truth about this process, and otherwise `ps`. */
export function macosProcesses(library?: string): ProcessTable & { health: Health } {
  const part = "processes";
  try {
    const detail = "read through sysctl and libproc";
    return { ...nativeProcesses(library), health: { part, ok: true, detail } };
  } catch (error) {
    const detail = `read through \`ps\` (${messageOf(error)})`;
    const remedy =
      "Update Beckon. Until then hooks are slower, and an agent whose path has a space is missed.";
    return { ...psProcesses(), health: { part, ok: false, detail, remedy } };
  }
}
