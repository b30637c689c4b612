import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { agentNamed } from "../agents/catalog.ts";
import type { Outbox } from "../agents/plugins/outbox.ts";
import { SETUPS } from "../agents/setups.ts";
import { ask } from "../http/client.ts";
import type { HealthReport } from "../http/service.ts";
import { type AgentReport, inspectAgents } from "../setup/inspect.ts";
import type { Health } from "../system/health.ts";
import { run } from "../system/run.ts";

export interface AgentCheck
  extends Pick<AgentReport, "agent" | "label" | "version" | "profiles" | "trusted"> {
  installed: boolean;
  lastEventAt: string | null;
  /** Whether a call through the installed hook arrived. Null where none could be made. */
  roundTrip: boolean | null;
  blindSpots: readonly string[];
  faults: Health[];
}

/** Each agent that is found, with what the running watcher knows of it. */
export async function checkAgents(running: HealthReport | null): Promise<AgentCheck[]> {
  const reports = await inspectAgents();
  const sent = await Promise.all(reports.map((report) => (running ? sendProbe(report) : null)));
  const arrived = sent.some(Boolean) ? (await ask<HealthReport>("GET", "/v1/health")).probes : [];
  return reports.map(({ agent, label, version, profiles, trusted, problem, remedy }, index) => {
    const probe = sent[index];
    const roundTrip = probe ? arrived.includes(probe) : null;
    const { lastHookAt, faults: misread = {} } = running?.agents[agent] ?? {};
    const fault = (detail: string, mend: string): Health => ({
      part: agent,
      ok: false,
      detail,
      remedy: mend,
    });
    const faults = [
      ...(problem ? [fault(problem, remedy ?? "")] : []),
      ...(roundTrip === false
        ? [
            fault(
              "A call through the installed hook did not arrive",
              `Run \`beckon install ${agent}\`, and check that curl works.`,
            ),
          ]
        : []),
      ...Object.entries(misread).map(([source, what]) =>
        fault(
          `Its ${source} ${source === "adapter" ? "failed" : "is not understood"}: ${what}`,
          "The other sources carry on. Upgrade Beckon, or report this with the agent's version.",
        ),
      ),
    ];
    const lastEventAt = lastHookAt ? new Date(lastHookAt).toISOString() : null;
    const installed = profiles.some((profile) => profile.installed);
    return {
      agent,
      label,
      version,
      installed,
      profiles,
      trusted,
      lastEventAt,
      roundTrip,
      blindSpots: agentNamed(agent)?.blindSpots ?? [],
      faults,
    };
  });
}

/** Sends a payload that changes no session the way that the agent's own go. Returns its mark. */
async function sendProbe({ agent, command, profiles }: AgentReport): Promise<string | null> {
  const mark = crypto.randomUUID();
  const payload = { beckon_probe: mark };
  const hooks = SETUPS.find((setup) => setup.agent === agent)?.hooks;
  const folder = profiles.find(({ installed }) => installed)?.folder;
  if (command) await run(command, { input: JSON.stringify(payload) });
  else if (folder && hooks?.shape === "plugin")
    await throughPlugin(join(folder, hooks.file), payload).catch(() => {});
  else return null;
  return mark;
}

async function throughPlugin(file: string, payload: object): Promise<void> {
  const { outbox } = (await import(pathToFileURL(file).href)).default as { outbox: Outbox };
  outbox.send(payload);
  await outbox.drain();
}
