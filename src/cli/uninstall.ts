import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { name as packageName } from "../../package.json";
import { SETUPS } from "../agents/catalog.ts";
import { liveEndpoint } from "../http/client.ts";
import { beckonPaths } from "../platform/paths.ts";
import { readRemotes, readUnfinished } from "../remote/hosts.ts";
import { uninstallChange } from "../setup/changes.ts";
import { namedAgents } from "../setup/detect.ts";
import { EXTRAS } from "../setup/extras.ts";
import { loginItem } from "../setup/login.ts";
import { setupsIn } from "../setup/overriding-file.ts";
import { anyHooksInstalled, profileFolders } from "../setup/profiles.ts";
import { offer } from "../setup/questions.ts";
import { Review } from "../setup/review.ts";
import { planReturnOfShortcut } from "../setup/shortcut.ts";
import { say, shortPath } from "../setup/terminal-text.ts";
import { selfCommand } from "../system/self.ts";
import type { Command } from "./command.ts";
import { stopWatcher } from "./stop.ts";

const uninstall: Command = async ({ args, options }) => {
  const isWhole = args.length === 0;
  const review = new Review(options, undefined, "Take Beckon out");
  for (const setup of isWhole ? SETUPS : namedAgents(args)) {
    for (const folder of profileFolders(setup.agent))
      for (const ofFile of setupsIn(setup, folder))
        review.add(ofFile, folder, () => uninstallChange(ofFile, folder));
  }
  if (isWhole) await planDesktop(review);
  if (review.isEmpty && review.exitCode === 0) say("There is nothing to remove.");
  await review.carryOut();
  if (!isWhole || review.declined) return review.exitCode;

  const mayStop = review.isInteractive && (await liveEndpoint());
  if (mayStop && (await offer("Stop Beckon now?"))) await stopWatcher();
  console.log("\nWhat remains:");
  for (const line of await remains()) say(`- ${line}`);
  return review.exitCode;
};

export default uninstall;

async function planDesktop(review: Review): Promise<void> {
  for (const extra of [loginItem, ...EXTRAS])
    if ((await extra.state()) !== "absent") review.offer("uninstall", extra);
  await planReturnOfShortcut(beckonPaths().config, review);
}

async function remains(): Promise<string[]> {
  const { home, config } = beckonPaths();
  const folders = [...new Set([home, dirname(config)])].filter((folder) => existsSync(folder));
  const hosts = [...readRemotes(home), ...readUnfinished(home)].map(({ host }) => host);
  const [program = "", ...flags] = selfCommand();
  const isSingleFile = flags.length === 0;
  return [
    (await liveEndpoint()) && "Beckon is still running. `beckon stop` ends it.",
    anyHooksInstalled() && "Some agents still have their hooks.",
    (await loginItem.state()) !== "absent" && "The login item.",
    ...hosts.map(
      (host) => `The hooks on ${host}. \`beckon remote ${host} --remove\` removes them.`,
    ),
    folders.length > 0 && `Its history and settings, in ${folders.map(shortPath).join(" and ")}.`,
    isSingleFile
      ? `The program, ${shortPath(program)}.`
      : `The program. \`npm uninstall -g ${packageName}\` removes a global install.`,
  ].filter((line) => typeof line === "string");
}
