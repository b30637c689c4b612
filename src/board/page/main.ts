import type { Snapshot } from "../../sessions/session.ts";
import { attentionWords } from "../../sessions/words.ts";
import { act, follow, type Link, redeem } from "./api.ts";
import { find, setText } from "./dom.ts";
import { cards, showSessions, tick } from "./grid.ts";
import { refreshHistory } from "./history.ts";
import { onKey } from "./keys.ts";
import { summaryWords } from "./labels.ts";
import { enableDragging } from "./reorder.ts";

let latest: Snapshot | undefined;
let following: AbortController | undefined;
let toRename: string | null = null;

find("#next").addEventListener("click", () => act("/v1/next"));
find("#pause").addEventListener("click", () => act(latest?.paused ? "/v1/resume" : "/v1/pause"));
find("#reset").addEventListener("click", () => act("/v1/order", { ids: [] }));
document.addEventListener("keydown", onKey);
enableDragging();
setInterval(() => {
  if (!latest || document.hidden) return;
  tick();
  void refreshHistory(latest.sessions);
}, 1000);

await enter();
addEventListener("hashchange", enter);
document.addEventListener("visibilitychange", connect);

async function enter(): Promise<void> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  const code = fragment.get("code");
  if (code) await redeem(code);
  toRename = fragment.get("rename");
  connect();
}

/**
 * A browser allows six connections to one address, so a tab that nobody sees gives its own up, and
 * shows no count.
 */
function connect(): void {
  following?.abort();
  document.title = "Beckon";
  if (document.hidden) return;
  following = new AbortController();
  void follow(following.signal, show, showBreak);
}

function show(snapshot: Snapshot): void {
  latest = snapshot;
  const { attention, sessions, paused } = snapshot;
  document.body.dataset.link = "live";
  document.title = attention > 0 ? `(${attention}) Beckon` : "Beckon";
  setText(find("#headline"), attentionWords(attention));
  setText(find("#summary"), summaryWords(snapshot));
  setText(find("#pause"), paused ? "Resume notifications" : "Pause notifications");
  find("#reset").hidden = !sessions.some(({ pinned }) => pinned);
  find("#next").hidden = attention === 0 && !sessions.some(({ unread }) => unread);
  showSessions(sessions);
  void refreshHistory(sessions);
  if (toRename) cards.get(toRename)?.startRenaming();
  toRename = null;
}

/** A count that may be stale is not shown at all. */
function showBreak(link: Link): void {
  latest = undefined;
  document.body.dataset.link = link;
  document.title = "Beckon";
  setText(
    find("#headline"),
    link === "locked" ? "This board is locked" : "Beckon is not answering",
  );
  setText(find("#summary"), "");
}
