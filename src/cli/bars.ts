import { isFolded, type Session, type Snapshot } from "../sessions/session.ts";
import { attentionWords, placeWords, stateWords } from "../sessions/words.ts";
import { selfCommand } from "../system/self.ts";

/** What one `--format` prints. The snapshot is null while the watcher cannot be reached. */
type Bar = (snapshot: Snapshot | null) => string;

export const BARS: Record<string, Bar> = { short, tmux, waybar, swiftbar };

const STOPPED = "Beckon is not running";

function short(snapshot: Snapshot | null): string {
  return snapshot ? `${snapshot.attention}` : "";
}

function tmux(snapshot: Snapshot | null): string {
  if (!snapshot?.attention) return "";
  return `#[fg=colour16,bg=colour214,bold] ${snapshot.attention} waiting #[default]`;
}

function waybar(snapshot: Snapshot | null): string {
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

function swiftbar(snapshot: Snapshot | null): string {
  if (!snapshot) return `◌\n---\n${STOPPED}`;
  const [program, ...args] = selfCommand();
  const runs = (...words: string[]): string =>
    [
      `bash="${program}"`,
      ...[...args, ...words].map((word, index) => `param${index + 1}="${word}"`),
      "terminal=false",
    ].join(" ");
  // SwiftBar would run what follows a "|" in a label. A leading dash would make a submenu, but each
  // label starts with a number.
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
  if (sessions.some(({ unread }) => unread)) return "done";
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
