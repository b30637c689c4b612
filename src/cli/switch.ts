import { loadConfig } from "../config/load.ts";
import { SWITCHES, type Switch } from "../config/schema.ts";
import { ask, liveEndpoint } from "../http/client.ts";
import { beckonPaths } from "../platform/paths.ts";
import { loginEnabled, loginItem } from "../setup/login.ts";
import { setSwitch } from "../setup/switches.ts";
import { inAnyCase } from "../system/any-case.ts";
import { Failure, UsageError } from "../system/errors.ts";
import type { Command } from "./command.ts";
import { jsonText } from "./json.ts";
import { table } from "./table.ts";

const turn: Command = async ({ args: [named, typed], options }) => {
  const name = inAnyCase(SWITCHES, named);
  const position = inAnyCase(["on", "off"], typed);
  if (named !== undefined && !name)
    throw new UsageError(`The switches are ${SWITCHES.join(", ")}.`);
  if (typed !== undefined && !position) throw new UsageError("A switch is on or off.");
  const path = beckonPaths().config;
  const on = position === "on";
  if (name && position)
    await ((await liveEndpoint())
      ? ask("POST", `/v1/switches/${name}`, { on })
      : setSwitch(path, name, on));
  const { config, mistake } = await loadConfig(path);
  if (!config) throw new Failure(mistake, "Fix the file.");
  const all: Record<Switch, boolean> = { ...config, login: await loginEnabled() };
  const shown = (name ? [name] : SWITCHES).map((each) => [each, all[each]] as const);
  console.log(
    options.json
      ? jsonText(Object.fromEntries(shown))
      : table(shown.map(([each, value]) => [each, value ? "on" : "off"])),
  );
  const loginLacks = name === "login" && (await loginItem.lacks?.());
  if (loginLacks) console.error(loginLacks);
  return 0;
};

export default turn;
