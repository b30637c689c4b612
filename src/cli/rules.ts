import { resolve } from "node:path";
import { loadConfig } from "../config/load.ts";
import { asWritten, ruleSchema } from "../config/rules.ts";
import { ask, liveEndpoint } from "../http/client.ts";
import { beckonPaths } from "../platform/paths.ts";
import { formatRule } from "../sessions/labels.ts";
import type { StandingRule } from "../sessions/session.ts";
import { addRule, removeRule } from "../setup/rules.ts";
import { Failure, UsageError } from "../system/errors.ts";
import type { Call, Command } from "./command.ts";
import { jsonText } from "./json.ts";

const NONE = "There are no rules. To add one: beckon rules mute --folder ~/scratch";

const rules: Command = async ({ args: [verb, number], options }) => {
  const path = beckonPaths().config;
  const action = verb?.toLowerCase();
  const namesWhom = [options.folder, options.agent, options.host].some(Boolean);
  if (action === "remove") {
    const rule = (await rulesIn(path))[Number(number) - 1];
    if (!rule) throw new UsageError("Give the rule's number, as `beckon rules` lists it.");
    await ((await liveEndpoint()) ? ask("POST", "/v1/rules/remove", rule) : removeRule(path, rule));
  } else if (action === "mute" || action === "hide") {
    if (number !== undefined) throw new UsageError("Name whom with --folder, --agent or --host.");
    const rule = ruleOf(action, options);
    await ((await liveEndpoint()) ? ask("POST", "/v1/rules", rule) : addRule(path, rule));
  } else if (action !== undefined || namesWhom) {
    throw new UsageError("A rule is added with mute or hide, and taken out with remove.");
  }
  const all = await rulesIn(path);
  const lines = all.map((rule, index) => `${index + 1}  ${formatRule(rule)}`);
  console.log(options.json ? jsonText({ rules: all }) : lines.join("\n") || NONE);
  return 0;
};

export default rules;

async function rulesIn(path: string): Promise<StandingRule[]> {
  const { config, mistake } = await loadConfig(path);
  if (!config) throw new Failure(mistake, "Fix the file.");
  return config.rules.map(asWritten);
}

function ruleOf(action: "mute" | "hide", { folder, agent, host }: Call["options"]): StandingRule {
  const isFromHere = typeof folder === "string" && /^\.\.?($|[\\/])/.test(folder);
  const given = { folder: isFromHere ? resolve(folder) : folder, agent, host, [action]: true };
  const { data } = ruleSchema.safeParse(given);
  if (!data) throw new UsageError("Name whom with --folder, --agent or --host.");
  return data;
}
