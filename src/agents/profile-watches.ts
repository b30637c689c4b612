import type { Watch } from "../watch/files.ts";
import type { AdapterContext } from "./agent.ts";

/** Keeps one watch in each of the agent's profiles, as those come and go. */
export function profileWatches(
  context: AdapterContext,
  pathIn: (profile: string) => string,
  read: (profile: string) => void,
): { update(): void } & Watch {
  const watches = new Map<string, Watch>();
  function keep(profiles: readonly string[]): void {
    for (const [profile, watch] of watches) {
      if (profiles.includes(profile)) continue;
      watch.close();
      watches.delete(profile);
    }
    for (const profile of profiles) {
      if (watches.has(profile)) continue;
      watches.set(
        profile,
        context.watch(pathIn(profile), () => read(profile)),
      );
      read(profile);
    }
  }
  return { update: () => keep(context.profiles()), close: () => keep([]) };
}
