import type { Session } from "../../sessions/session.ts";
import { formatState } from "../../sessions/words.ts";
import { find } from "./dom.ts";

const GROUPED_ITEM = "beckon-grouped";
const search = find<HTMLInputElement>("#search");
const group = find("#group");

export function enableFilters(onChange: () => void): void {
  group.ariaPressed = localStorage.getItem(GROUPED_ITEM) ?? "false";
  group.addEventListener("click", () => {
    group.ariaPressed = String(!isGrouped());
    localStorage.setItem(GROUPED_ITEM, group.ariaPressed);
    onChange();
  });
  search.addEventListener("input", onChange);
}

export function isGrouped(): boolean {
  return group.ariaPressed === "true";
}

/** Each word that was typed has to be somewhere in what is known of the session. */
export function matchesSearch(session: Session): boolean {
  const { number, name, project, branch, agentLabel, host, cwd, caption, title } = session;
  const known = [number, name, project, branch, agentLabel, host, cwd, caption, title];
  const text = folded([...known, formatState(session), session.unread ? "unread" : ""].join(" "));
  return folded(search.value)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function folded(text: string): string {
  return text.normalize().toLowerCase();
}
