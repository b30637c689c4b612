import type { Snapshot } from "../../sessions/session.ts";
import { formatHeader } from "../../sessions/words.ts";
import { act, visit } from "./actions.ts";
import { getIn } from "./admission.ts";
import { giveUpRequests } from "./api.ts";
import { find, setText } from "./dom.ts";
import { enableFilters } from "./filters.ts";
import { type Break, follow } from "./follow.ts";
import { cards, holdOrderUnderPointer, releaseOrder, showSessions, tick } from "./grid.ts";
import { refreshHistory } from "./history.ts";
import { onKey } from "./keys.ts";
import { formatSummary } from "./labels.ts";
import { enableDragging } from "./reorder.ts";
import { followWhileHidden, showTitle } from "./title.ts";

let latest: Snapshot | undefined;
let following: AbortController | undefined;
let toRename: string | null = null;

find("#next").addEventListener("click", () => visit("/v1/next"));
find("#dismiss-all").addEventListener("click", () => act("/v1/dismiss"));
find("#pause").addEventListener("click", () => act(latest?.paused ? "/v1/resume" : "/v1/pause"));
find("#reset").addEventListener("click", () => {
  releaseOrder();
  void act("/v1/order", { ids: [] });
});
document.addEventListener("keydown", onKey);
enableDragging();
enableFilters(releaseOrder);
holdOrderUnderPointer();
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
  document.body.dataset.link = "live";
  find("#live").inert = false;
  showTitle(snapshot);
  setText(find("#headline"), formatHeader(snapshot));
  setText(find("#summary"), formatSummary(snapshot, Date.now()));
  setText(find("#pause"), paused ? "Resume notifications" : "Pause notifications");
  find("#reset").hidden = !sessions.some(({ pinned }) => pinned);
  find("#next").hidden = attention + unread === 0;
  find("#dismiss-all").hidden = attention + unread === 0;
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
  showTitle(null);
  const headline = kind === "locked" ? "This board is locked" : "Beckon is not answering";
  setText(find("#headline"), headline);
  setText(find("#summary"), "");
}
