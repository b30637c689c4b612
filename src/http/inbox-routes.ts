import * as z from "zod/mini";
import { ruleSchema } from "../config/rules.ts";
import { readBody } from "./body.ts";
import { ownerOrBoard, type Routes } from "./guard.ts";
import type { Service } from "./service.ts";

const ids = z.array(z.string({ error: "expected text" }), {
  error: "expected a list of session ids",
});

export function addInboxRoutes(routes: Routes, service: Service): void {
  const rules = (): Response => Response.json({ rules: service.rules() });

  routes.post("/v1/dismiss", ownerOrBoard, async ({ req }) => {
    const body = await readBody(req.raw, z.object({ ids: z.optional(ids) }));
    const dismissed = await service.dismissAll(body.ids);
    return Response.json({ ...service.snapshot(), dismissed });
  });
  routes.post("/v1/undo", ownerOrBoard, async ({ req }) => {
    const undone = await service.undo((await readBody(req.raw, z.object({ ids }))).ids);
    return Response.json({ ...service.snapshot(), undone });
  });
  routes.get("/v1/rules", ownerOrBoard, rules);
  routes.post("/v1/rules", ownerOrBoard, async ({ req }) => {
    await service.addRule(await readBody(req.raw, ruleSchema));
    return rules();
  });
  routes.post("/v1/rules/remove", ownerOrBoard, async ({ req }) => {
    await service.removeRule(await readBody(req.raw, ruleSchema));
    return rules();
  });
}
