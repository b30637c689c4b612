import type { Watch } from "../watch/files.ts";
import type { AdapterContext } from "./agent.ts";

export interface ProfileWatches {
  /** Starts on new profiles, reading each at once, and leaves those that are gone. */
  reconcile(): void;
  stop(): void;
}

/** Keeps one watch in each of the agent's profiles, as those come and go. */
export function profileWatches(
  context: AdapterContext,
  pathIn: (profile: string) => string,
  read: (profile: string) => void,
): ProfileWatches {
  const watches = new Map<string, Watch>();

  function watchOnly(profiles: readonly string[]): void {
    for (const [profile, watch] of watches) {
      if (profiles.includes(profile)) continue;
      watch.close();
      watches.delete(profile);
    }
    for (const profile of profiles) {
      if (watches.has(profile)) continue;
      const watch = context.watch(pathIn(profile), () => read(profile));
      watches.set(profile, watch);
      read(profile);
    }
  }

  return { reconcile: () => watchOnly(context.profiles()), stop: () => watchOnly([]) };
}
