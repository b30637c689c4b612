import { existsSync } from "node:fs";
import type { AgentSetup } from "../agents/agent-setup.ts";
import { EXAMPLE_AGENT, SETUPS } from "../agents/catalog.ts";
import { platform } from "../platform/current.ts";
import { beckonPaths } from "../platform/paths.ts";
import { installChange } from "../setup/changes.ts";
import { detectAgents, namedAgents, versionOf } from "../setup/detect.ts";
import { hookPath, missingForHook, writeHook } from "../setup/hook-script.ts";
import { loginEnabled, loginPlace, repairLogin, setLogin } from "../setup/login.ts";
import { currentProfile, rememberedProfiles } from "../setup/profiles.ts";
import { Review, say } from "../setup/review.ts";
import { Failure, UsageError } from "../system/errors.ts";
import type { Command } from "./command.ts";

const install: Command = async ({ args, options }) => {
  const setups = args.length > 0 ? namedAgents(args) : detectAgents().filter(({ hooks }) => hooks);
  if (setups.length === 0)
    throw new Failure(
      "No coding agent was found.",
      `Name yours, as in \`beckon install ${EXAMPLE_AGENT}\`.`,
    );
  const statusLine = options["status-line"] === true;
  if (statusLine && !setups.some(hasStatusLine)) {
    const names = SETUPS.filter(hasStatusLine).map(({ agent }) => agent);
    throw new UsageError(`--status-line is for ${names.join(" and ")} only.`);
  }

  const review = new Review(options);
  for (const setup of setups) await planAgent(review, setup, statusLine);
  if (!options["no-login"] && !review.allRefused && !(await loginEnabled())) {
    review.also(`Start Beckon at login: ${loginPlace()}`, () => setLogin(true));
  }
  const changed = await review.carryOut(() => writeHook(beckonPaths()));
  if (!options["dry-run"]) await repairLogin();
  const missing = missingForHook();
  if (missing) say(`The hooks need ${missing}, which is not installed.`);
  if (changed && review.exitCode === 0)
    say("Done. `beckon start` runs the tray, and `beckon doctor` checks the set-up.");
  return review.exitCode;
};

export default install;

function hasStatusLine({ hooks }: AgentSetup): boolean {
  return hooks !== null && "statusLine" in hooks;
}

async function planAgent(review: Review, setup: AgentSetup, statusLine: boolean): Promise<void> {
  if (!setup.hooks) return say(setup.notes?.install ?? "");
  const versioned = "since" in setup.hooks;
  const version = versioned ? await versionOf(setup) : null;
  if (versioned && !version) {
    say(
      `${setup.label}'s version cannot be read, so its newer events are left out. ` +
        "Install again once it is on PATH.",
    );
  }
  const target = { hook: hookPath(beckonPaths()), platform: platform.name, version, statusLine };
  const folders = new Set([
    currentProfile(setup),
    ...rememberedProfiles(setup.agent).filter((folder) => existsSync(folder)),
  ]);
  for (const folder of folders)
    review.add(setup, folder, () => installChange(setup, folder, target));
}
