// Every command reads the endpoint, so this file loads nothing: zod would double their start-up time, and node:fs add a fifth.

export interface Endpoint {
  url: string;
  token: string;
  /** 0 after a clean stop: the file stays, since the token and the port outlive restarts. */
  pid: number;
}

export async function readEndpoint(path: string): Promise<Endpoint | null> {
  const content: unknown = await Bun.file(path)
    .json()
    .catch(() => null);
  const { url, token, pid } = Object(content) as Record<string, unknown>;
  if (typeof url !== "string" || !(Number(/^http:\/\/127\.0\.0\.1:(\d+)$/.exec(url)?.[1]) < 65_536))
    return null;
  if (typeof token !== "string" || !/^[\w-]+$/.test(token)) return null;
  return typeof pid === "number" && Number.isInteger(pid) && pid >= 0 ? { url, token, pid } : null;
}

/** One line, with the keys in this order and no spaces: the hook script takes it apart without a JSON parser. */
export function endpointText({ url, token, pid }: Endpoint): string {
  return `${JSON.stringify({ url, token, pid })}\n`;
}
