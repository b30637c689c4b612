import type { Snapshot } from "../../sessions/session.ts";
import { follow } from "./follow.ts";

const hiddenTabs = new BroadcastChannel("title");
hiddenTabs.addEventListener("message", ({ data }) => {
  if (document.hidden) document.title = data;
});

/** With no snapshot there is no count, since one that may be stale is not shown. */
export function showTitle(snapshot: Snapshot | null): void {
  const count = snapshot?.attention ? `(${snapshot.attention}) ` : "";
  document.title = `${count}Beckon${snapshot?.unread ? ` · ${snapshot.unread} finished` : ""}`;
}

/**
 * Keeps the count in the title of a hidden tab. A browser allows six connections to one address,
 * so of all hidden tabs one follows the watcher, and tells the others.
 */
export function followWhileHidden(signal: AbortSignal): void {
  const tell = (snapshot: Snapshot | null): void => {
    showTitle(snapshot);
    hiddenTabs.postMessage(document.title);
  };
  navigator.locks
    .request("hidden tabs' stream", { signal }, () => follow(signal, tell, () => tell(null)))
    // The tab was shown again while it waited for its turn.
    .catch(() => {});
}
