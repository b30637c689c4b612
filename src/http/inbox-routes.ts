import { ruleSchema } from "../config/rules.ts";
import { readBody } from "./body.ts";
import { ownerOrBoard, type Routes } from "./guard.ts";
import type { Service } from "./service.ts";

export function addInboxRoutes(routes: Routes, service: Service): void {
  const rules = (): Response => Response.json({ rules: service.rules() });

  routes.post("/v1/dismiss", ownerOrBoard, async () => {
    const dismissed = await service.dismissAll();
    return Response.json({ ...service.snapshot(), dismissed });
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
