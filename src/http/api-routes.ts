import * as z from "zod/mini";
import { duration } from "../config/duration.ts";
import { SWITCHES } from "../config/schema.ts";
import type { SessionAction } from "../sessions/session.ts";
import { summarize } from "../stats/summary.ts";
import { timeline } from "../stats/timeline.ts";
import { inAnyCase } from "../system/any-case.ts";
import { checked, readBody } from "./body.ts";
import { eventStreams } from "./events.ts";
import { ownerOnly, ownerOrBoard, type Routes, unhurried } from "./guard.ts";
import { Refusal, type Service } from "./service.ts";

const text = z.string({ error: "expected text" });
const flag = z.boolean({ error: "expected true or false" });
const lasting = z.strictObject({
  for: z.optional(duration.check(z.refine((ms) => ms > 0, "must be longer than nothing"))),
});
const launch = z.object({
  pid: z.int({ error: "expected a process id" }).check(z.positive("expected a process id")),
  agent: text,
  headless: z.optional(flag),
  sessionId: z.optional(text.check(z.maxLength(200, "is too long"))),
  name: z.optional(text),
  mute: z.optional(flag),
});
const PLAIN_ACTIONS = [
  "unsnooze",
  "dismiss",
  "unread",
  "forget",
  "mute",
  "unmute",
  "pin",
  "unpin",
] as const;

export function addApiRoutes(routes: Routes, service: Service): void {
  const snapshotAfter = async (work: Promise<unknown>): Promise<Response> =>
    Response.json(await work.then(() => service.snapshot()));

  const openStream = eventStreams(service);

  routes.get("/v1/ping", ownerOrBoard, () => new Response(null, { status: 204 }));
  routes.get("/v1/sessions", ownerOrBoard, () => Response.json(service.snapshot()));
  routes.get("/v1/events", ownerOrBoard, unhurried, ({ req }) => openStream(req.raw));
  routes.get("/v1/sessions/:id/explain", ownerOnly, ({ req }) =>
    Response.json(service.explain(req.param("id"))),
  );
  routes.post("/v1/sessions/:id/:action", ownerOrBoard, unhurried, async ({ req }) => {
    const { id, action } = req.param();
    if (action === "focus") return Response.json(await service.focus(id));
    return Response.json({ session: await service.act(id, await actionOf(action, req.raw)) });
  });
  routes.post("/v1/next", ownerOrBoard, unhurried, async () =>
    Response.json(await service.step(1)),
  );
  routes.post("/v1/previous", ownerOrBoard, unhurried, async () =>
    Response.json(await service.step(-1)),
  );
  routes.post("/v1/back", ownerOrBoard, unhurried, async () => Response.json(await service.back()));
  routes.post("/v1/order", ownerOrBoard, async ({ req }) => {
    const { ids } = await readBody(
      req.raw,
      z.object({ ids: z.array(text, { error: "expected a list of session ids" }) }),
    );
    return snapshotAfter(service.order(ids));
  });
  routes.post("/v1/pause", ownerOrBoard, async ({ req }) =>
    snapshotAfter(service.pause((await readBody(req.raw, lasting)).for)),
  );
  routes.post("/v1/resume", ownerOrBoard, () => snapshotAfter(service.resume()));
  routes.get("/v1/switches", ownerOnly, () => Response.json(service.switches()));
  routes.post("/v1/switches/:name", ownerOnly, async ({ req }) => {
    const name = inAnyCase(SWITCHES, req.param("name"));
    if (!name) throw new Refusal(404, `the switches are ${SWITCHES.join(", ")}`);
    await service.turn(name, (await readBody(req.raw, z.object({ on: flag }))).on);
    return Response.json(service.switches());
  });
  routes.post("/v1/launches", ownerOnly, async ({ req }) =>
    snapshotAfter(service.launch(await readBody(req.raw, launch))),
  );
  routes.get("/v1/stats", ownerOrBoard, unhurried, async ({ req }) => {
    const { since } = checked(req.query(), z.object({ since: z.prefault(duration, "7d") }));
    const now = Date.now();
    return Response.json(await summarize(service.history(now - since), now - since, now));
  });
  routes.get("/v1/timeline", ownerOrBoard, unhurried, async ({ req }) => {
    const { from } = checked(
      req.query(),
      z.object({
        from: z.optional(text.check(z.regex(/^\d{1,15}$/, "expected milliseconds since 1970"))),
      }),
    );
    const start = from === undefined ? new Date().setHours(0, 0, 0, 0) : Number(from);
    return Response.json(await timeline(service.history(start), start, Date.now()));
  });
  routes.get("/v1/health", ownerOnly, async () => Response.json(await service.health()));
  routes.post("/v1/remotes/reload", ownerOnly, () => snapshotAfter(service.reloadRemotes()));
  routes.post("/v1/test-notification", ownerOnly, () => snapshotAfter(service.testNotification()));
  routes.post("/v1/permissions", ownerOnly, () => snapshotAfter(service.askPermissions()));
  routes.post("/v1/stop", ownerOnly, () => {
    setTimeout(() => service.stop(), 0);
    return Response.json({ pid: process.pid });
  });
}

async function actionOf(action: string, request: Request): Promise<SessionAction> {
  if (action === "rename")
    return { kind: action, ...(await readBody(request, z.object({ name: text }))) };
  if (action === "snooze") return { kind: action, forMs: (await readBody(request, lasting)).for };
  const kind = PLAIN_ACTIONS.find((each) => each === action);
  if (!kind)
    throw new Refusal(404, `the actions are focus, snooze, rename, ${PLAIN_ACTIONS.join(", ")}`);
  return { kind };
}
