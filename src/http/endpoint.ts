// Every command reads the endpoint, and zod would double their start-up time, so it is checked by
// hand.

export interface Endpoint {
  url: string;
  token: string;
  /** 0 after a clean stop: the file stays, since the token and the port outlive restarts. */
  pid: number;
  /** Plugins and hooks prefer it to the port. */
  socket?: string | undefined;
  /** The watcher's. Version 0.1.0 did not tell it. */
  version?: string | undefined;
  /**
   * New at each start, and never sent. After a crash, pid and port can both be another program's,
   * so a caller with no socket first has the watcher sign a nonce with this, at `/proof/NONCE`.
   */
  proofKey?: string | undefined;
}

export const PROOF_HEADER = "x-beckon-proof";

export function proofOf(proofKey: string, nonce: string): string {
  return new Bun.CryptoHasher("sha256", proofKey).update(nonce).digest("hex");
}

export async function readEndpoint(path: string): Promise<Endpoint | null> {
  const content: Partial<Record<keyof Endpoint, unknown>> | null = await Bun.file(path)
    .json()
    .catch(() => null);
  const { url, token, pid, proofKey, version } = content ?? {};
  if (!isLoopbackUrl(url) || !isToken(token) || !isPid(pid)) return null;
  return {
    url,
    token,
    pid,
    proofKey: isToken(proofKey) ? proofKey : undefined,
    version: typeof version === "string" ? version : undefined,
  };
}

/**
 * One line, with the keys in this order and no spaces: the hook script takes it apart without a
 * JSON parser.
 */
export function endpointText({ url, token, pid, socket, proofKey, version }: Endpoint): string {
  return `${JSON.stringify({ url, token, pid, socket, proofKey, version })}\n`;
}

function isLoopbackUrl(url: unknown): url is string {
  return typeof url === "string" && /^http:\/\/127\.0\.0\.1:\d+$/.test(url) && URL.canParse(url);
}

function isToken(token: unknown): token is string {
  return typeof token === "string" && /^[\w-]+$/.test(token);
}

function isPid(pid: unknown): pid is number {
  return typeof pid === "number" && Number.isInteger(pid) && pid >= 0;
}
