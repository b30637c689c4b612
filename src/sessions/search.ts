import type { Session } from "./session.ts";

/** The sessions that a name typed by the user may mean. More than one means it is ambiguous. */
export function sessionsNamed(sessions: readonly Session[], typed: string): Session[] {
  const matches = sessions.filter(({ name }) => fold(name) === fold(typed));
  const interactive = matches.filter(isInteractive);
  return interactive.length > 0 ? interactive : matches;
}

/** A live agent that the user started, which is far more likely to be meant than its helpers. */
function isInteractive({ state, headless, parent }: Session): boolean {
  return state !== "exited" && !headless && parent === null;
}

function fold(text: string): string {
  return text.normalize().toLowerCase();
}
