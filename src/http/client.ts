import { version } from "../../package.json";
import { beckonPaths } from "../platform/paths.ts";
import { Failure } from "../system/errors.ts";
import { type Endpoint, PROOF_HEADER, proofOf, readEndpoint } from "./endpoint.ts";

export class NotRunning extends Failure {
  constructor() {
    super("Beckon is not running.", "Start it with `beckon start --detach`.");
  }
}

/** An upgrade is half done: this program is new, and the watcher that runs is not. */
export class OldWatcher extends Failure {
  constructor() {
    super(
      `This is Beckon ${version}, and an older one still runs.`,
      "Run `beckon install` to finish the upgrade.",
    );
  }
}

/** Every version takes these alike, so reports keep arriving and `install` can do its work. */
const LASTING_ROUTES = /^\/(hooks\/|v1\/(launches|health|stop|remotes\/reload)$)/;

/** The body of the watcher's answer to a request that it refuses. */
interface Refused {
  error?: string;
  remedy?: string;
}

export interface AskOptions {
  headers?: Record<string, string>;
  /** 0 for no limit. */
  timeoutMs?: number;
}

/** The endpoint of a watcher that lives. After a crash, its port may be anybody's. */
export async function liveEndpoint(): Promise<Endpoint | null> {
  const endpoint = await readEndpoint(beckonPaths().endpoint);
  return endpoint && isAlive(endpoint.pid) ? endpoint : null;
}

export function isOld(endpoint: Endpoint | null): boolean {
  return endpoint !== null && Bun.semver.order(endpoint.version ?? "0.1.0", version) < 0;
}

/** Unlike `areTaken`, this is false of another user's process, which must not be sent the token. */
function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function ask<T>(
  method: "GET" | "POST",
  path: string,
  body?: unknown,
  options: AskOptions = {},
): Promise<T> {
  const response = await request(method, path, body, options);
  return (response.status === 204 ? undefined : await response.json()) as T;
}

export async function request(
  method: string,
  path: string,
  body: unknown,
  { headers, timeoutMs = 15_000 }: AskOptions,
): Promise<Response> {
  const endpoint = await liveEndpoint();
  if (!endpoint) throw new NotRunning();
  if (isOld(endpoint) && !LASTING_ROUTES.test(path)) {
    // The file may have been left by a crash, and this then fails as any request would.
    await request("GET", "/v1/health", undefined, { timeoutMs });
    throw new OldWatcher();
  }
  // After a kill, the pid can be another program's and the port another user's. The socket cannot.
  const { socket } = beckonPaths();
  // Loading node:fs for this would add 3 ms to every command.
  const hasSocket = await Bun.file(socket)
    .stat()
    .catch(() => null);
  if (!hasSocket) await checkProof(endpoint, timeoutMs);
  const response = await send(endpoint, path, timeoutMs, {
    ...(hasSocket ? { unix: socket } : {}),
    method,
    headers: { ...headers, authorization: `Bearer ${endpoint.token}` },
    body: body === undefined ? null : JSON.stringify(body),
  });
  if (response.ok) return response;
  const refusal = (await response.json().catch(() => null)) as Refused | null;
  const { error, remedy } = refusal ?? {};
  const cause = error
    ? `${error.charAt(0).toUpperCase()}${error.slice(1)}.`
    : `Beckon answered ${response.status}.`;
  throw new Failure(
    cause,
    remedy ?? (response.status === 404 ? "`beckon status` lists the sessions." : undefined),
  );
}

/** A watcher that names no key can prove nothing, and `install` must still be able to stop it. */
async function checkProof(endpoint: Endpoint, timeoutMs: number): Promise<void> {
  if (!endpoint.proofKey) return;
  const nonce = crypto.randomUUID();
  const { headers } = await send(endpoint, `/proof/${nonce}`, timeoutMs, { redirect: "error" });
  if (headers.get(PROOF_HEADER) !== proofOf(endpoint.proofKey, nonce)) throw new NotRunning();
}

function send(
  { url, pid }: Endpoint,
  path: string,
  timeoutMs: number,
  init: BunFetchRequestInit,
): Promise<Response> {
  return fetch(url + path, {
    ...init,
    signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : null,
    // Bun sends even loopback requests through HTTP_PROXY, and gives a silent stream up after five
    // minutes.
    proxy: false,
    timeout: false,
    keepalive: false,
  }).catch((error: Error) => {
    throw error.name === "TimeoutError"
      ? new Failure(
          `Beckon (pid ${pid}) does not answer.`,
          "End that process, then run `beckon start`.",
        )
      : new NotRunning();
  });
}
