import type { Session } from "./session.ts";

const REQUESTS: Record<string, string> = {
  permission: "needs permission",
  question: "has a question",
  plan: "has a plan to review",
  form: "needs input",
  dialog: "needs a choice",
};

/** The state as the rest of a sentence that begins with the agent's name. */
export function stateWords({ state, reason }: Pick<Session, "state" | "reason">): string {
  switch (state) {
    case "blocked":
      return REQUESTS[reason ?? ""] ?? "needs you";
    case "errored":
      return reason ? `failed (${reason.replaceAll("_", " ")})` : "failed";
    case "done":
      return "finished";
    case "background":
      return "busy in the background";
    case "unknown":
      return "not reporting";
    default:
      return state;
  }
}

export function attentionWords(count: number): string {
  return count === 1 ? "1 agent needs attention" : `${count || "No"} agents need attention`;
}

/** "214 shop (main)", with "@host" behind the name of a remote session. */
export function placeWords({ number, name, host, branch }: Session): string {
  const place = `${String(number).padStart(3, "0")} ${name}${host ? `@${host}` : ""}`;
  return branch ? `${place} (${branch})` : place;
}

/** A length of time in its largest whole units: 40s, 4m, 2h 5m, 3d. */
export function spanWords(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return `${seconds}s`;
  if (hours < 1) return `${minutes}m`;
  if (hours < 24) return minutes % 60 ? `${hours}h ${minutes % 60}m` : `${hours}h`;
  return `${Math.floor(hours / 24)}d`;
}

/** Foreign text as one short line, free of control characters and direction overrides. */
export function plain(text: string, most = 80): string {
  const line = text
    .slice(0, most * 8)
    .toWellFormed()
    .replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ")
    .trim();
  if (line.length <= most) return line;
  const letters = [...line];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : line;
}
