import { agentNamed } from "../agents/catalog.ts";
import { remember } from "../agents/read-hook.ts";
import type { HookRequest } from "../engine/origin.ts";
import { Refusal } from "../http/service.ts";
import { plain } from "../sessions/words.ts";
import type { Watcher } from "./watcher.ts";

const MAX_PROBES = 32;

/** Takes what the hook routes receive. */
export class Hooks {
  /** The marks of `doctor`'s latest round trips. */
  readonly probes: string[] = [];

  constructor(private readonly watcher: Watcher) {}

  /** Resolves once what the call has changed is stored. */
  readonly hook = async (name: string, request: HookRequest): Promise<void> => {
    const { engine, recorder } = this.watcher;
    const { table } = engine.world;
    const agent = agentNamed(name);
    if (!agent && name !== "custom")
      throw new Refusal(404, `no agent is named "${plain(name, 40)}"`);
    const { beckon_probe: probe, pid } = request.payload;
    if (typeof probe === "string") return remember(this.probes, probe.slice(0, 64), MAX_PROBES);
    if (request.host === null) {
      if (request.pid !== null) await table.refresh(request.pid);
      if (!agent && typeof pid === "number") await table.refresh(pid);
    }
    if (agent) engine.hook(agent, request);
    else engine.report(request);
    await recorder.written();
  };
}
