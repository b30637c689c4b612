import type { ProcessId } from "../sessions/signal.ts";
import { readObject } from "./body.ts";
import { ownerOrRemote, type Routes } from "./guard.ts";
import { ANCESTORS_HEADER, ENV_HEADER, FORWARDED_VARIABLES, PID_HEADER } from "./headers.ts";
import type { Service } from "./service.ts";

const MAX_ANCESTORS = 8;
const VARIABLES = new Map(
  FORWARDED_VARIABLES.map((name) => [`${ENV_HEADER}${name}`.toLowerCase(), name]),
);

export function addHookRoutes(routes: Routes, service: Pick<Service, "hook">): void {
  routes.post("/hooks/:agent/:event?", ownerOrRemote, async (context) => {
    const { raw } = context.req;
    const caller = context.get("caller");
    const { agent, event = null } = context.req.param();
    const env: Record<string, string> = {};
    let pid: number | null = null;
    let ancestors: ProcessId[] = [];
    // The headers are read first: they are gone once the sender has hung up.
    raw.headers.forEach((value, header) => {
      const name = VARIABLES.get(header);
      if (name && value.length <= 1024) env[name] = Buffer.from(value, "latin1").toString();
      if (header === PID_HEADER && /^[1-9]\d{0,8}$/.test(value)) pid = Number(value);
      if (header === ANCESTORS_HEADER) ancestors = ancestorsIn(value);
    });
    await service.hook(agent.toLowerCase(), {
      event,
      env,
      pid,
      ancestors,
      host: caller.is === "remote" ? caller.host : null,
      payload: await readObject(raw),
    });
    return new Response(null, { status: 204 });
  });
}

function ancestorsIn(header: string): ProcessId[] {
  const pairs = header.matchAll(/\b([1-9]\d{0,8}):(\d{1,20})\b/g).take(MAX_ANCESTORS);
  return pairs.map(([, pid, start = ""]) => ({ pid: Number(pid), start })).toArray();
}
