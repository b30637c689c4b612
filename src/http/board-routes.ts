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
    const key = access.exchange(code);
    if (!key) throw new Refusal(401, "the code is used up or too old: run `beckon open` again");
    return Response.json({ key });
  });
  routes.get("/board/*", async ({ req }) => {
    const asset = await boardAsset(req.path.slice("/board/".length) || "index.html");
    if (!asset) throw new Refusal(404, "no such route");
    return asset;
  });
}
