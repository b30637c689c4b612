import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { hostProgram } from "../app/host-program.ts";
import { ask, NotRunning } from "../http/client.ts";
import { beckonPaths } from "../platform/paths.ts";
import {
  HOST_SHAPE,
  newToken,
  type Remote,
  readRemotes,
  readUnfinished,
  saveRemote,
} from "../remote/hosts.ts";
import { CONNECTING } from "../remote/link.ts";
import { pipeFor, type Route } from "../remote/route.ts";
import { addHost, removeHost } from "../remote/setup.ts";
import { Failure, UsageError } from "../system/errors.ts";
import type { Health } from "../system/health.ts";
import { waitFor } from "../system/wait.ts";
import type { Call, Command } from "./command.ts";
import { jsonText } from "./json.ts";

const remote: Command = async (call) => {
  const { args, afterDashes, options } = call;
  const [host, ...agents] = args.slice(0, args.length - (afterDashes?.length ?? 0));
  const { home } = beckonPaths();
  if (host === undefined) {
    if (options.remove || options.token || afterDashes)
      throw new UsageError("Name the host, as in `beckon remote devbox`.");
    return list(home, options.json === true);
  }
  if (!HOST_SHAPE.test(host))
    throw new UsageError(
      `Expected a name from ssh's config or [user@]address, and got ${JSON.stringify(host)}.`,
    );
  if (options.remove && options.token)
    throw new UsageError("--remove and --token do not go together.");
  if ((options.remove || options.token) && agents.length > 0)
    throw new UsageError("Agents are named only when hooks are installed.");
  const isIt = (other: Remote): boolean => other.host === host;
  const linked = readRemotes(home).find(isIt);
  const known = linked ?? readUnfinished(home).find(isIt);
  const route = routeFor(host, call, options.remove ? known : linked);
  if (options.token) return printToken(home, host, linked, options);
  const request = { home, route, known, agents, options, program: hostProgram };

  const { changed, exitCode } = await (options.remove ? removeHost : addHost)(request);
  if (!changed) return exitCode;
  const running = await reloadWatcher();
  if (options.remove && exitCode !== 0)
    console.log(`${host} is unlinked. Run this again to remove what is left there.`);
  else if (options.remove) console.log(`${host} is removed.`);
  else if (running) await awaitLink(host);
  else console.log(`The link to ${host} opens when Beckon starts.`);
  return exitCode;
};

export default remote;

/** The way that the call names, or else the one that is remembered. */
function routeFor(host: string, { afterDashes, options }: Call, known: Remote | undefined): Route {
  const config = options["ssh-config"];
  if (afterDashes?.length === 0)
    throw new UsageError("Give a command after --, such as `docker exec -i box`.");
  if (afterDashes && (config || options.token))
    throw new UsageError(`--${config ? "ssh-config" : "token"} does not go with a command.`);
  if (typeof config === "string") {
    if (!existsSync(config)) throw new Failure(`${config} does not exist.`);
    return { host, config: resolve(config) };
  }
  const pipe = afterDashes ? pipeFor(afterDashes) : known?.ssh?.pipe;
  if (pipe && options["hooks-only"]) throw new UsageError("--hooks-only needs ssh.");
  return pipe ? { host, pipe } : { host, config: known?.ssh?.config };
}

async function list(home: string, json: boolean): Promise<undefined> {
  const health = await watcherHealth().catch(ifStopped([]));
  const remotes = readRemotes(home).map(({ host }) => {
    const { ok = false, detail = "Beckon is not running" } =
      health.find(({ part }) => part === `remote ${host}`) ?? {};
    return { host, ok, detail };
  });
  if (json) console.log(jsonText({ remotes }));
  else
    console.log(
      remotes.map(({ host, detail }) => `${host}: ${detail}`).join("\n") ||
        "No host is set up. Add one with `beckon remote HOST`.",
    );
}

/** Only the token goes to stdout, so that a script can take it. */
async function printToken(
  home: string,
  host: string,
  known: Remote | undefined,
  options: Call["options"],
): Promise<undefined> {
  if (options["dry-run"]) return void console.error("Nothing was changed.");
  const token = known?.token ?? newToken();
  if (!known) saveRemote(home, host, { host, token });
  await reloadWatcher();
  console.log(token);
}

async function awaitLink(host: string): Promise<void> {
  const settledLink = async () =>
    (await watcherHealth()).find(
      ({ part, detail }) => part === `remote ${host}` && detail !== CONNECTING,
    );
  // The watcher gives up on a connection after a minute.
  const link = await waitFor(settledLink, { everyMs: 250, limitMs: 70_000 });
  if (!link)
    throw new Failure(
      `The link to ${host} is not up yet.`,
      "`beckon remote` shows how it is doing.",
    );
  if (!link.ok)
    throw new Failure(`The hooks are installed, and the link is ${link.detail}`, link.remedy);
  console.log(`Linked. The agents on ${host} now appear in Beckon.`);
}

async function watcherHealth(): Promise<Health[]> {
  return (await ask<{ health: Health[] }>("GET", "/v1/health")).health;
}

function reloadWatcher(): Promise<boolean> {
  return ask("POST", "/v1/remotes/reload").then(() => true, ifStopped(false));
}

function ifStopped<T>(value: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof NotRunning) return value;
    throw error;
  };
}
