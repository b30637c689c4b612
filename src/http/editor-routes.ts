// The routes of the editors' extension, as vscode/protocol.ts describes them.
import * as z from "zod/mini";
import type { Snapshot } from "../sessions/session.ts";
import { EditorWindow, editorWindows } from "../terminals/editor-windows.ts";
import { EDITOR_ROUTE, type Report, type Request } from "../vscode/protocol.ts";
import { readBody } from "./body.ts";
import { ownerOnly, type Routes, unhurried } from "./guard.ts";
import { Refusal, type Service } from "./service.ts";

const MAX_WINDOWS = 100;

const reportSchema: z.ZodMiniType<Report> = z.object({
  extensionHost: z.int(),
  focused: z.boolean(),
  active: z.nullable(z.int()),
  terminals: z.array(z.object({ pid: z.int(), name: z.string() })),
  project: z.object({ name: z.string(), path: z.nullable(z.string()) }),
  remote: z.nullable(z.object({ name: z.string(), folders: z.array(z.string()) })),
  answer: z.optional(z.object({ id: z.int(), yes: z.boolean() })),
});

export function addEditorRoutes(
  routes: Routes,
  service: Pick<Service, "snapshot" | "subscribe">,
): void {
  routes.get(`${EDITOR_ROUTE}/:window`, ownerOnly, unhurried, ({ req }) => {
    // Nobody would read or cancel the stream of a HEAD request.
    if (req.method === "HEAD") return new Response(null);
    if (editorWindows.size >= MAX_WINDOWS)
      throw new Refusal(429, `at most ${MAX_WINDOWS} editor windows can be connected`);
    const id = req.param("window");
    let leave = (): void => {};
    const requests = new ReadableStream<string>({
      start(controller) {
        const send = (request: Request): void => controller.enqueue(`${JSON.stringify(request)}\n`);
        const window = new EditorWindow(send);
        let shown: number | undefined;
        const count = ({ attention }: Snapshot): void => {
          if (attention !== shown) send({ do: "count", attention });
          shown = attention;
        };
        editorWindows.set(id, window);
        count(service.snapshot());
        const unsubscribe = service.subscribe(count);
        leave = () => {
          unsubscribe();
          window.close();
          if (editorWindows.get(id) === window) editorWindows.delete(id);
        };
      },
      cancel: () => leave(),
    });
    return new Response(requests, { headers: { "content-type": "application/x-ndjson" } });
  });
  routes.post(`${EDITOR_ROUTE}/:window`, ownerOnly, async ({ req }) => {
    const window = editorWindows.get(req.param("window"));
    if (!window) throw new Refusal(404, "that window is not connected");
    window.take(await readBody(req.raw, reportSchema));
    return new Response(null, { status: 204 });
  });
}
