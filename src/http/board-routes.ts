import * as z from "zod/mini";
import type { BoardAccess } from "../board/access.ts";
import { boardAsset } from "../board/assets.ts";
import { readBody } from "./body.ts";
import { ownerOnly, type Routes } from "./guard.ts";
import { Refusal } from "./service.ts";

const text = z.string({ error: "expected text" });

/** The page and the way in. These alone need no token, since a browser comes with none. */
export function addBoardRoutes(routes: Routes, access: BoardAccess, boardUrl: () => string): void {
  routes.post("/v1/board", ownerOnly, () => Response.json({ url: boardUrl() }));
  routes.post("/board/key", async ({ req }) => {
    const { code } = await readBody(req.raw, z.object({ code: text }));
    const admission = access.exchange(code);
    if (!admission)
      throw new Refusal(401, "the code is used up or too old: run `beckon open` again");
    return Response.json(admission);
  });
  routes.get("/board/challenge", () => Response.json({ challenge: access.challenge }));
  routes.post("/board/return", async ({ req }) => {
    const { pass, proof } = await readBody(req.raw, z.object({ pass: text, proof: text }));
    const admission = access.readmit(pass, proof, `http://${req.header("host")}`);
    if (!admission) throw new Refusal(401, "the pass is wrong or too old: run `beckon open` again");
    return Response.json(admission);
  });
  // `start` prints this address, so people open it. The page then tells them how to get in.
  routes.get("/", (context, next) => {
    const fromBrowser = context.req.header("accept")?.includes("text/html");
    return fromBrowser ? context.redirect("/board") : next();
  });
  routes.get("/board/*", async ({ req }) => {
    const asset = await boardAsset(req.path.slice("/board/".length) || "index.html");
    if (!asset) throw new Refusal(404, "no such route");
    return asset;
  });
}
