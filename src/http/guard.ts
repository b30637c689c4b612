import type { Hono, MiddlewareHandler } from "hono";
import { sameSecret } from "../system/secrets.ts";
import type { Listener } from "./listen.ts";
import { Refusal } from "./service.ts";

export type Caller = { is: "owner" | "board" | "stranger" } | { is: "remote"; host: string };

interface Identified {
  Bindings: Listener;
  Variables: { caller: Caller };
}
export type Routes = Hono<Identified>;

export interface Keys {
  token: string;
  port(): number;
  acceptsBoardKey(key: string): boolean;
  hostOfToken(token: string): string | null;
}

export const ownerOnly: MiddlewareHandler<Identified> = allow("owner");
export const ownerOrBoard: MiddlewareHandler<Identified> = allow("owner", "board");
export const ownerOrRemote: MiddlewareHandler<Identified> = allow("owner", "remote");

/** Keeps the connection open past the idle limit, for a route that may be silent for long. */
export const unhurried: MiddlewareHandler<Identified> = (context, next) => {
  context.env.timeout(context.req.raw, 0);
  return next();
};

/** Finds out who is calling, and refuses what a foreign web page has sent. */
export function identify(keys: Keys): MiddlewareHandler<Identified> {
  const isOwn = (authority: string): boolean =>
    authority === `127.0.0.1:${keys.port()}` || authority === `localhost:${keys.port()}`;

  return (context, next) => {
    const { headers } = context.req.raw;
    const token = /^Bearer (\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
    const caller = callerWith(token, keys);
    // A foreign page can make its own name point to this machine, so the name is checked.
    const authority = headers.get("host") ?? "";
    // A Unix socket has no port: Beckon's own, or the one that a tunnel begins with.
    const throughSocket = caller.is === "remote" || context.env.port === undefined;
    if (!isOwn(authority) && !(throughSocket && authority === "localhost"))
      throw new Refusal(403, "the Host header names another server");
    const origin = headers.get("origin");
    const fromOwnPage = origin?.startsWith("http://") && isOwn(origin.slice("http://".length));
    if (origin !== null && !fromOwnPage)
      throw new Refusal(403, "the request comes from another origin");
    context.set("caller", caller);
    return next();
  };
}

function allow(...allowed: Caller["is"][]): MiddlewareHandler<Identified> {
  return (context, next) => {
    const caller = context.get("caller").is;
    if (allowed.includes(caller)) return next();
    if (caller !== "stranger")
      throw new Refusal(403, `a ${caller}'s token is not good for this route`);
    throw new Refusal(
      401,
      "the token is missing or wrong: send the one in endpoint.json as Authorization: Bearer TOKEN",
    );
  };
}

function callerWith(token: string | undefined, keys: Keys): Caller {
  if (!token) return { is: "stranger" };
  if (sameSecret(token, keys.token)) return { is: "owner" };
  const host = keys.hostOfToken(token);
  if (host !== null) return { is: "remote", host };
  return { is: keys.acceptsBoardKey(token) ? "board" : "stranger" };
}
