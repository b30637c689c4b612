import * as z from "zod/mini";
import type { BoardAccess, CodeLimits } from "../board/access.ts";
import { boardAsset } from "../board/assets.ts";
import { platform } from "../platform/current.ts";
import { readBody } from "./body.ts";
import { ownerOnly, ownerOrBoard, type Routes } from "./guard.ts";
import { Refusal } from "./service.ts";

const text = z.string({ error: "expected text" });

/** The page and the way in. These alone need no token, since a browser comes with none. */
export function addBoardRoutes(
  routes: Routes,
  access: BoardAccess,
  boardUrl: (limits: CodeLimits) => string,
): void {
  routes.post("/v1/board", ownerOnly, ({ req }) =>
    Response.json({ url: boardUrl({ ownUserOnly: req.query("ownUserOnly") === "true" }) }),
  );
  routes.post("/board/pass", ownerOrBoard, () => Response.json(access.newPass()));
  routes.post("/board/key", async ({ req, env: listener }) => {
    const { code } = await readBody(req.raw, z.object({ code: text }));
    const admission = access.exchange(code, () => {
      const peer = listener.requestIP(req.raw);
      return !!peer && !!platform.isOwnConnection?.(peer, listener.port ?? 0);
    });
    if (!admission)
      throw new Refusal(401, "the code is used up, too old or another user's: run `beckon open`");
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
