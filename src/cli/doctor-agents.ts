import { pathToFileURL } from "node:url";
import { agentNamed } from "../agents/catalog.ts";
import type { Outbox } from "../agents/plugins/outbox.ts";
import type { AdapterHealth } from "../engine/runner.ts";
import { ask } from "../http/client.ts";
import type { HealthReport } from "../http/service.ts";
import { type AgentReport, inspectAgents } from "../setup/inspect.ts";
import type { Health } from "../system/health.ts";
import { run } from "../system/run.ts";
import { lostCallFault, problemOf, quietFault, setupFault, sourceFaults } from "./doctor-faults.ts";
import { withoutSecrets } from "./doctor-secrets.ts";

export interface AgentCheck extends Pick<AgentReport, "version" | "trusted"> {
  agent: string;
  label: string;
  /** The newest version that Beckon was run with, if the installed one is newer. */
  newerThan: string | null;
  profiles: { folder: string; installed: boolean; problem: string | null }[];
  installed: boolean;
  /** The agent itself has reported since Beckon started, and nothing is wrong. */
  works: boolean;
  lastEventAt: string | null;
  /** Whether Beckon's own call through the installed hook arrived. Null where none was made. */
  roundTrip: boolean | null;
  blindSpots: readonly string[];
  faults: Health[];
}

/** Each agent that is found, with what the running watcher knows of it. */
export async function checkAgents(running: HealthReport | null): Promise<AgentCheck[]> {
  const reports = await inspectAgents();
  const sent = await Promise.all(reports.map((report) => (running ? sendProbe(report) : null)));
  const arrived = sent.some(Boolean) ? (await ask<HealthReport>("GET", "/v1/health")).probes : [];
  return reports.map((report, index) => {
    const mark = sent[index];
    const roundTrip = mark ? arrived.includes(mark) : null;
    return checkOf(report, roundTrip, running?.agents[report.setup.agent]);
  });
}

function checkOf(
  report: AgentReport,
  roundTrip: boolean | null,
  adapter: AdapterHealth | undefined,
): AgentCheck {
  const { setup, version, profiles, trusted } = report;
  const { agent, label } = setup;
  const { newestRun } = setup;
  const isNewer = version && newestRun && Bun.semver.order(version, newestRun) > 0;
  const ofSetup = setupFault(report);
  // Silence is no news where its cause is named already.
  const quiet = adapter?.quiet?.filter(
    (source) => !adapter.faults[source] && !(source === "hook" && ofSetup),
  );
  const faults = [
    ofSetup,
    roundTrip === false ? lostCallFault(agent) : null,
    ...sourceFaults(adapter?.faults ?? {}),
    ...(quiet ?? []).map((source) => quietFault(source, report)),
  ].filter((fault) => fault !== null);
  return {
    agent,
    label,
    version,
    newerThan: isNewer ? newestRun : null,
    installed: profiles.some((profile) => profile.installed),
    profiles: profiles.map((profile) => ({
      folder: profile.folder,
      installed: profile.installed,
      problem: problemOf(profile),
    })),
    trusted,
    works: faults.length === 0 && Boolean(adapter?.lastHookAt),
    lastEventAt: adapter?.lastHookAt ? new Date(adapter.lastHookAt).toISOString() : null,
    roundTrip,
    blindSpots: agentNamed(agent)?.blindSpots ?? [],
    faults: faults.map((fault) => withoutSecrets({ part: agent, ok: false, ...fault })),
  };
}

/** Sends a payload that changes no session, the way that the agent's own go. Returns its mark. */
async function sendProbe({ setup, command, profiles }: AgentReport): Promise<string | null> {
  const mark = crypto.randomUUID();
  const payload = { beckon_probe: mark };
  const file = profiles.find(({ installed }) => installed)?.file;
  if (command) await run(command, { input: JSON.stringify(payload) });
  else if (file && setup.hooks?.shape === "plugin")
    await throughPlugin(file, payload).catch(() => {});
  else return null;
  return mark;
}

async function throughPlugin(file: string, payload: object): Promise<void> {
  const { outbox } = (await import(pathToFileURL(file).href)).default as { outbox: Outbox };
  outbox.send(payload);
  await outbox.drain();
}
