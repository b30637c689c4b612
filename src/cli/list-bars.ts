// The bars that can list the sessions. The snapshot is null while the watcher cannot be reached.
import { isFolded, isUnread, type Session, type Snapshot } from "../sessions/session.ts";
import { attentionWords, placeWords, stateWords } from "../sessions/words.ts";
import { selfCommand } from "../system/self.ts";

const STOPPED = "Beckon is not running";

export function waybar(snapshot: Snapshot | null): string {
  const lines = snapshot
    ? [attentionWords(snapshot.attention), ...listed(snapshot).map(label)]
    : [STOPPED];
  const mood = moodOf(snapshot);
  // Waybar reads the tooltip as Pango markup.
  return JSON.stringify({
    text: snapshot?.attention ? `${snapshot.attention}` : "",
    alt: mood,
    class: mood,
    tooltip: Bun.escapeHTML(lines.join("\n")),
  });
}

export function swiftbar(snapshot: Snapshot | null): string {
  if (!snapshot) return `◌\n---\n${STOPPED}`;
  const [program, ...args] = selfCommand();
  const runs = (...words: string[]): string =>
    [
      `bash="${program}"`,
      ...[...args, ...words].map((word, index) => `param${index + 1}="${word}"`),
      "terminal=false",
    ].join(" ");
  // A bar would end the label, and what follows it would be run. Each label starts with a number, so none starts with a dash.
  const items = listed(snapshot).map(
    (session) =>
      `${label(session).replaceAll("|", "¦")} | emojize=false symbolize=false ${runs("focus", session.id)}`,
  );
  const title = snapshot.attention
    ? `● ${snapshot.attention} | color=#e8590c`
    : moodOf(snapshot) === "working"
      ? "◐"
      : "○";
  return [
    title,
    "---",
    attentionWords(snapshot.attention),
    ...items,
    "---",
    `Next | ${runs("next")}`,
    `Open board | ${runs("open")}`,
  ].join("\n");
}

function moodOf(snapshot: Snapshot | null): string {
  if (!snapshot) return "stopped";
  if (snapshot.attention > 0) return "attention";
  const sessions = listed(snapshot);
  if (sessions.some(isUnread)) return "done";
  return sessions.some(({ state }) => state === "working" || state === "background")
    ? "working"
    : "idle";
}

function listed({ sessions }: Snapshot): Session[] {
  return sessions.filter((session) => !isFolded(session)).slice(0, 30);
}

function label(session: Session): string {
  return `${placeWords(session)} · ${session.agentLabel} · ${stateWords(session)}`;
}
