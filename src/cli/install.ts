import { existsSync } from "node:fs";
import type { AgentSetup } from "../agents/agent-setup.ts";
import { EXAMPLE_AGENT, SETUPS } from "../agents/catalog.ts";
import { ask, liveEndpoint } from "../http/client.ts";
import type { HealthReport } from "../http/service.ts";
import { platform } from "../platform/current.ts";
import { beckonPaths } from "../platform/paths.ts";
import { uninstallChange } from "../setup/changes.ts";
import { detectAgents, namedAgents, versionOf } from "../setup/detect.ts";
import { EXTRAS } from "../setup/extras.ts";
import { hookPath, missingForHook, writeHook } from "../setup/hook-script.ts";
import { loginItem, repairLogin } from "../setup/login.ts";
import { dependsOnVersion, planAgent, sayWhatIsLeft } from "../setup/plan-agent.ts";
import { platformSetup } from "../setup/platforms/current.ts";
import { currentProfile, rememberedProfiles } from "../setup/profiles.ts";
import { offer } from "../setup/questions.ts";
import { Review } from "../setup/review.ts";
import { localDisk } from "../setup/settings-file.ts";
import { askAboutShortcut } from "../setup/shortcut.ts";
import { say } from "../setup/terminal-text.ts";
import { askAboutTitles } from "../setup/titles.ts";
import { Failure, messageOf, UsageError } from "../system/errors.ts";
import type { Command } from "./command.ts";
import { startDetached } from "./detach.ts";
import { outdatedHosts, restartIfOld, updateHost } from "./upgrade.ts";

const install: Command = async ({ args, options }) => {
  const setups = args.length > 0 ? namedAgents(args) : detectAgents().filter(({ hooks }) => hooks);
  const hosts = args.length > 0 ? [] : outdatedHosts();
  // Someone whose agents are all on hosts, or report by themselves, upgrades with this too.
  const isInUse = existsSync(beckonPaths().endpoint) || hosts.length > 0;
  if (setups.length === 0 && !isInUse) {
    const remedy = `Name yours, as in \`beckon install ${EXAMPLE_AGENT}\`.`;
    throw new Failure("No coding agent was found.", remedy);
  }
  const statusLine = options["status-line"] === true;
  if (statusLine && !setups.some(hasStatusLine)) {
    const names = SETUPS.filter(hasStatusLine).map(({ agent }) => agent);
    throw new UsageError(`--status-line is for ${names.join(" and ")} only.`);
  }
  const missingShell = statusLine && platformSetup.missingShell?.();
  if (missingShell)
    throw new Failure(`--status-line needs ${missingShell}.`, "Install it, or leave the flag out.");

  const review = new Review(options, undefined, "Set up Beckon");
  // Some agents take seconds to tell their version.
  if (review.isInteractive) say("Looking at your agents…");
  const versions = await Promise.all(setups.map(versionIfNeeded));
  const place = { hook: hookPath(beckonPaths()), platform: platform.name, statusLine };
  for (const [index, setup] of setups.entries()) {
    const remembered = rememberedProfiles(setup.agent).filter((folder) => existsSync(folder));
    const folders = new Set([currentProfile(setup), ...(setup.override ? remembered : [])]);
    // An agent that no variable moves looks for hooks in no other folder.
    for (const folder of remembered.filter((each) => !folders.has(each)))
      review.add(setup, folder, () => uninstallChange(setup, folder));
    planAgent(review, setup, folders, { ...place, version: versions[index] ?? null }, localDisk);
  }
  if (!review.allRefused) await planDesktop(review, !options["no-login"]);
  await review.carryOut(writeOwnFiles);
  if (review.declined || options["dry-run"]) return review.exitCode;
  await restartIfOld();
  if (review.allRefused) return review.exitCode;
  await repairLogin();
  if (review.isInteractive) {
    await askAboutTitles(beckonPaths().config);
    await askAboutShortcut(beckonPaths().config, review);
  }
  for (const host of hosts) {
    const step = await updateHost(host, options);
    if (step) review.toDo.add(step);
  }

  const missing = missingForHook();
  if (missing) review.toDo.add(`Install ${missing}, which the hooks need.`);
  await startAndTry(review).finally(() => sayWhatIsLeft(review));
  return review.exitCode;
};

export default install;

function writeOwnFiles(): void {
  const paths = beckonPaths();
  try {
    writeHook(paths);
  } catch (error) {
    throw new Failure(
      `No agent's settings were changed: ${paths.home} cannot be written (${messageOf(error)}).`,
      "Make room there, or set BECKON_HOME to another folder.",
    );
  }
}

function hasStatusLine({ hooks }: AgentSetup): boolean {
  return hooks !== null && "statusLine" in hooks;
}

async function versionIfNeeded(setup: AgentSetup): Promise<string | null> {
  return dependsOnVersion(setup) ? versionOf(setup) : null;
}

async function planDesktop(review: Review, withLogin: boolean): Promise<void> {
  for (const extra of withLogin ? [...EXTRAS, loginItem] : EXTRAS) {
    const applies = extra.applies?.() ?? true;
    if (applies && (await extra.state()) !== "installed") review.offer("install", extra);
  }
}

/** Only a person at a terminal is offered a start and sent a test notification. */
async function startAndTry(review: Review): Promise<void> {
  const isRunning = (await liveEndpoint()) !== null;
  if (!isRunning && !(review.isInteractive && (await offer("Start Beckon now?"))))
    return void review.toDo.add("Start Beckon: `beckon start --detach`.");
  if (!review.isInteractive) return;
  if (!isRunning) await startDetached();
  try {
    await ask("POST", "/v1/test-notification");
    // The watcher has to ask, since macOS gives a permission to the program that wants it.
    await ask("POST", "/v1/permissions");
    const { health: parts } = await ask<HealthReport>("GET", "/v1/health");
    const isSent = parts.every(({ part, ok }) => ok || part !== "notifications");
    say(`Beckon is running${isSent ? ", and has sent you a test notification" : ""}.`);
    review.addFaults(parts);
  } catch {
    review.toDo.add("Restart Beckon: `beckon stop`, then `beckon start --detach`.");
  }
}
