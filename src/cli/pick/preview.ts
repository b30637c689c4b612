import { platform } from "../../platform/current.ts";
import { detailsOf } from "../../sessions/labels.ts";
import type { Session } from "../../sessions/session.ts";
import { readScreens } from "../../terminals/screens.ts";

const CONTROLS = /[\p{Cc}\p{Bidi_Control}]/gu;
const table = platform.processes();

/**
 * The session's pane, else its details. The command reads the pane itself, so that none of the text
 * passes through the watcher.
 */
export async function previewOf(session: Session): Promise<string[]> {
  const { pid, host, cwd } = session;
  if (pid === null || host !== null) return detailsOf(session);
  await table.refresh(pid);
  const [screen] = await readScreens([{ pid, tty: null, cwd, env: {} }], table);
  return screen?.text?.lines.map((line) => line.replaceAll(CONTROLS, " ")) ?? detailsOf(session);
}
