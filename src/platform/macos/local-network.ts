// From macOS 15 an application needs the user's leave to reach the local network, and without it
// gets "No route to host". What it starts shares its leave, but may not be able to ask for it.
import { join } from "node:path";
import { run } from "../../system/run.ts";
import { beckonPaths } from "../paths.ts";
import { APP_ID, APP_NAME, responsibleApp } from "./identity.ts";

const LOCAL_HOST = /^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|169\.254\.)|\.local$|^[\w-]+$/;
const NO_ROUTE = /connect to host (\S+) port (\d+): No route to host/;
const ADVICE = "allow Beckon in System Settings, under Privacy & Security, Local Network";
/** It stays for a moment, since macOS may show no dialog for a process that has ended. */
const CONNECT = `const [hostname, port] = process.argv.slice(1);
Bun.connect({ hostname, port: Number(port), socket: { data() {} } }).catch(() => {});
setTimeout(process.exit, 10_000);`;

let hasAsked = false;

/** The cause of a failed connection to this address, with what may lie behind it on a Mac. */
export function withLocalNetworkAdvice(cause: string, { hostname, port, protocol }: URL): string {
  const isLocal = LOCAL_HOST.test(hostname) && hostname !== "localhost";
  return isLocal ? advised(cause, hostname, port || (protocol === "https:" ? "443" : "80")) : cause;
}

/** The same for a complaint of ssh. */
export function withAdviceForSsh(cause: string): string {
  const [, hostname, port] = NO_ROUTE.exec(cause) ?? [];
  return hostname && port ? advised(cause, hostname, port) : cause;
}

/** The first time, Beckon.app's own process tries that address, so that macOS asks the user. */
function advised(cause: string, hostname: string, port: string): string {
  if (responsibleApp() !== APP_ID) return cause;
  const app = join(beckonPaths().home, APP_NAME);
  const args = ["--no-env-file", "-e", CONNECT, "--", hostname, port];
  if (!hasAsked) void run(["open", "-n", "-g", app, "--args", ...args]);
  hasAsked = true;
  return `${cause} (${ADVICE})`;
}
