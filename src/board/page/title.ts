import type { Snapshot } from "../../sessions/session.ts";
import { formatLinksDown } from "../../sessions/words.ts";
import { type Break, follow } from "./follow.ts";

const hiddenTabs = new BroadcastChannel("title");
hiddenTabs.addEventListener("message", ({ data }) => {
  if (document.hidden) document.title = data;
});

export const BREAKS: Record<Break, string> = {
  lost: "Beckon is not answering",
  locked: "This board is locked",
};

/** After a break there is no count, since it may be stale. */
export function showTitle(snapshot: Snapshot | Break): void {
  if (typeof snapshot === "string") {
    document.title = `⚠ ${BREAKS[snapshot]}`;
    return;
  }
  const count = snapshot.attention ? `(${snapshot.attention}) ` : "";
  const { hostsDown, unread } = snapshot;
  const name = hostsDown.length > 0 ? `⚠ ${formatLinksDown(hostsDown)}` : "Beckon";
  document.title = `${count}${name}${unread ? ` · ${unread} finished` : ""}`;
}

/**
 * Keeps the count in the title of a hidden tab. A browser allows six connections to one address,
 * so of all hidden tabs one follows the watcher, and tells the others.
 */
export function followWhileHidden(signal: AbortSignal): void {
  const tell = (snapshot: Snapshot | Break): void => {
    showTitle(snapshot);
    hiddenTabs.postMessage(document.title);
  };
  navigator.locks
    .request("hidden tabs' stream", { signal }, () => follow(signal, tell, tell))
    // The tab was shown again while it waited for its turn.
    .catch(() => {});
}
