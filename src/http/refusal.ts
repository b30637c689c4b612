import { BadPayload } from "../agents/agent.ts";
import { TooManySessions } from "../sessions/roster.ts";
import { Failure, messageOf, stackOf } from "../system/errors.ts";
import type { Log } from "../system/log.ts";
import { Refusal } from "./service.ts";

/** The answer to a request whose route has thrown. */
export function refusal(error: unknown, log: Log): Response {
  const known = [
    [BadPayload, 400],
    [TooManySessions, 429],
    [Failure, 409],
  ] as const;
  const status =
    error instanceof Refusal
      ? error.status
      : (known.find(([kind]) => error instanceof kind)?.[1] ?? 500);
  if (status === 500) log(`A request failed: ${stackOf(error)}`);
  const remedy = error instanceof Failure ? error.remedy : undefined;
  return Response.json({ error: messageOf(error), remedy }, { status });
}
