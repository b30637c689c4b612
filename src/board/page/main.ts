import type { Snapshot } from "../../sessions/session.ts";
import { formatHeader } from "../../sessions/words.ts";
import { act, dismissAll, visit } from "./actions.ts";
import { getIn } from "./admission.ts";
import { giveUpRequests } from "./api.ts";
import { find, setText } from "./dom.ts";
import { chooseFirstView, enableFilters } from "./filters.ts";
import { type Break, follow } from "./follow.ts";
import { cards, redraw, shownSessions, showSessions, tick } from "./grid.ts";
import { refreshHistory } from "./history.ts";
import { holdUnderPointer, release } from "./hold.ts";
import { onKey } from "./keys.ts";
import { formatSummary } from "./labels.ts";
import { enableDragging, resetOrder } from "./reorder.ts";
import { BREAKS, followWhileHidden, showTitle } from "./title.ts";

let latest: Snapshot | undefined;
let following: AbortController | undefined;
let toRename: string | null = null;

find("#next").addEventListener("click", () => visit("/v1/next"));
find("#dismiss-all").addEventListener("click", () => dismissAll(shownSessions()));
find("#pause").addEventListener("click", () => act(latest?.paused ? "/v1/resume" : "/v1/pause"));
find("#reset").addEventListener("click", resetOrder);
document.addEventListener("keydown", onKey);
enableDragging();
enableFilters(release);
holdUnderPointer(redraw);
// A card that is scrolled into view must not end up behind the header.
new ResizeObserver(() => {
  document.documentElement.style.scrollPaddingTop = `${find("header").offsetHeight + 8}px`;
}).observe(find("header"));
setInterval(() => {
  if (!latest || document.hidden) return;
  tick();
  setText(find("#summary"), formatSummary(latest, Date.now()));
  void refreshHistory(latest.sessions);
}, 1000);

await enter();
addEventListener("hashchange", enter);
document.addEventListener("visibilitychange", connect);

async function enter(): Promise<void> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  await getIn(fragment.get("code"));
  toRename = fragment.get("rename");
  connect();
}

function connect(): void {
  following?.abort();
  following = new AbortController();
  if (document.hidden) followWhileHidden(following.signal);
  else void follow(following.signal, show, showBreak);
}

function show(snapshot: Snapshot): void {
  latest = snapshot;
  const { attention, unread, sessions, paused } = snapshot;
  if (document.body.dataset.link === "starting") chooseFirstView(sessions.length);
  document.body.dataset.link = "live";
  find("#live").inert = false;
  showTitle(snapshot);
  setText(find("#headline"), formatHeader(snapshot));
  setText(find("#summary"), formatSummary(snapshot, Date.now()));
  setText(find("#pause"), paused ? "Resume notifications" : "Pause notifications");
  find("#reset").hidden = !sessions.some(({ pinned }) => pinned);
  find("#next").classList.toggle("primary", attention + unread > 0);
  showSessions(sessions);
  void refreshHistory(sessions);
  if (toRename) cards.get(toRename)?.startRenaming();
  toRename = null;
}

function showBreak(kind: Break): void {
  latest = undefined;
  document.body.dataset.link = kind;
  find("#live").inert = true;
  giveUpRequests();
  showTitle(kind);
  setText(find("#headline"), BREAKS[kind]);
  setText(find("#summary"), "");
}
