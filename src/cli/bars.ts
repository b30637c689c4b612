import { hasLinkDown, moodOf } from "../sessions/mood.ts";
import { isFolded, type Session, type Snapshot } from "../sessions/session.ts";
import { formatHeader, formatPlace, formatState } from "../sessions/words.ts";
import { selfCommand } from "../system/self.ts";
import { jsonText } from "./json.ts";

/** What one `--format` prints. The snapshot is null while the watcher cannot be reached. */
type Bar = (snapshot: Snapshot | null) => string;

export const BARS: Record<string, Bar> = { short, tmux, waybar, swiftbar };

const STOPPED = "Beckon is not running";

function short(snapshot: Snapshot | null): string {
  return snapshot ? `${snapshot.attention}` : "";
}

function tmux(snapshot: Snapshot | null): string {
  const chip = (what: number | string | undefined, word: string, style: string): string =>
    what ? `#[fg=colour16,${style}] ${what} ${word} #[default]` : "";
  return (
    chip(snapshot?.attention, "waiting", "bg=colour214,bold") +
    chip(snapshot?.unread, "finished", "bg=colour71") +
    (snapshot?.hostsDown ?? []).map((host) => chip(host, "down", "bg=colour220")).join("")
  );
}

function waybar(snapshot: Snapshot | null): string {
  const lines = snapshot ? [formatHeader(snapshot), ...listed(snapshot).map(label)] : [STOPPED];
  const mood = snapshot ? moodOf(snapshot) : "stopped";
  return jsonText({
    // Waybar hides a module whose text is empty, and then no class could show.
    text: snapshot?.attention ? warned(`${snapshot.attention}`, snapshot) : quietSign(snapshot),
    alt: mood,
    class: mood,
    // Waybar reads the tooltip as Pango markup.
    tooltip: Bun.escapeHTML(lines.join("\n")),
  });
}

function swiftbar(snapshot: Snapshot | null): string {
  if (!snapshot) return `${quietSign(null)}\n---\n${STOPPED}`;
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
    ? `${warned(`● ${snapshot.attention}`, snapshot)} | color=#e8590c`
    : quietSign(snapshot);
  return [
    title,
    "---",
    formatHeader(snapshot),
    ...items,
    "---",
    `Next | ${runs("next")}`,
    `Open board | ${runs("open")}`,
  ].join("\n");
}

function quietSign(snapshot: Snapshot | null): string {
  if (!snapshot) return "◌";
  if (snapshot.unread > 0) return warned(`✓ ${snapshot.unread}`, snapshot);
  if (hasLinkDown(snapshot)) return "⚠";
  return moodOf(snapshot) === "working" ? "◐" : "○";
}

function warned(text: string, snapshot: Snapshot): string {
  return hasLinkDown(snapshot) ? `${text} ⚠` : text;
}

function listed({ sessions }: Snapshot): Session[] {
  return sessions.filter((session) => !isFolded(session)).slice(0, 30);
}

function label(session: Session): string {
  return `${formatPlace(session)} · ${session.agentLabel} · ${formatState(session)}`;
}
