import { reachEngine, relay } from "../remote/on-host/relay.ts";
import { PROTOCOL } from "../remote/protocol.ts";
import { UsageError } from "../system/errors.ts";
import { LOW_MEMORY_FLAGS } from "./engine-flags.ts";

/**
 * What a client's Beckon runs on a host, through the launcher in `folder`. `isOutdated` tells that
 * this program has been upgraded there.
 */
export async function runHostJob(
  job: string,
  folder: string,
  isOutdated = () => false,
): Promise<void> {
  if (job === "protocol") return console.log(PROTOCOL);
  if (!folder) throw new UsageError("This command is run on a host by `beckon remote`.");
  switch (job) {
    case "start":
      return void (await reachEngine(folder, LOW_MEMORY_FLAGS)).destroy();
    case "link":
      return relay(await reachEngine(folder, LOW_MEMORY_FLAGS));
    // The engine is most of the program, and each link has a relay that does not need it.
    case "serve":
      return (await import("./remote-engine.ts")).runRemoteEngine(folder, isOutdated);
    default:
      throw new UsageError("Expected protocol, start, link or serve.");
  }
}
