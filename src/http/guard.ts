import { Refusal } from "./service.ts";

export type Caller = { is: "owner" | "board" | "anybody" } | { is: "remote"; host: string };

export interface Keys {
  token: string;
  port(): number;
  acceptsBoardKey(key: string): boolean;
  hostOfToken(token: string): string | null;
}

const OPEN = /^(GET \/board(\/[\w./-]*)?|POST \/board\/key)$/;
const FOR_BOARD =
  /^(GET \/v1\/(sessions|events|stats|timeline)|POST \/v1\/(sessions\/[^/]+\/\w+|order|next|previous|pause|resume))$/;
const FOR_REMOTE = /^POST \/hooks\//;

/** Who is calling. Throws unless they may make this request. */
export function admit(method: string, path: string, headers: Headers, keys: Keys): Caller {
  const caller = callerOf(
    /^Bearer (\S+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? "",
    keys,
  );
  const host = headers.get("host") ?? "";
  // A page elsewhere can make its own name point to this machine. A tunnel's Unix socket has no port.
  if (!isOwn(host, keys) && !(caller.is === "remote" && host === "localhost"))
    throw new Refusal(403, "the Host header names another server");
  const origin = headers.get("origin");
  if (origin !== null && !(origin.startsWith("http://") && isOwn(origin.slice(7), keys)))
    throw new Refusal(403, "the request comes from another origin");
  const route = `${method} ${path}`;
  if (caller.is === "owner" || OPEN.test(route)) return caller;
  if (caller.is === "anybody")
    throw new Refusal(
      401,
      "the token is missing or wrong: send the one in endpoint.json as Authorization: Bearer TOKEN",
    );
  if (!(caller.is === "board" ? FOR_BOARD : FOR_REMOTE).test(route))
    throw new Refusal(403, `a ${caller.is}'s token is not good for this route`);
  return caller;
}

function callerOf(token: string, keys: Keys): Caller {
  if (token === "") return { is: "anybody" };
  if (same(token, keys.token)) return { is: "owner" };
  const host = keys.hostOfToken(token);
  return host === null
    ? { is: keys.acceptsBoardKey(token) ? "board" : "anybody" }
    : { is: "remote", host };
}

function isOwn(authority: string, keys: Keys): boolean {
  return authority === `127.0.0.1:${keys.port()}` || authority === `localhost:${keys.port()}`;
}

/** Takes the same time wherever the two differ. Loading node:crypto for this would cost megabytes. */
function same(given: string, wanted: string): boolean {
  let difference = given.length ^ wanted.length;
  for (let index = 0; index < wanted.length; index++)
    difference |= given.charCodeAt(index) ^ wanted.charCodeAt(index);
  return difference === 0;
}
