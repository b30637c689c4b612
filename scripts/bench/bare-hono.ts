import { Hono } from "hono";
import * as z from "zod";

const payload = z.object({ session_id: z.string(), hook_event_name: z.string(), cwd: z.string() });
const app = new Hono().post("/hooks/:agent/:event", async (context) => {
  payload.parse(await context.req.json());
  return context.body(null, 204);
});

console.log(`${Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: app.fetch }).port}`);
