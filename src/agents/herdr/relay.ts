// The agent reports to a Unix socket that its environment names. Each connection carries one JSON
// line, and waits for an empty answer.
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { parseJson } from "../../system/encoding.ts";
import { newQueue } from "../../system/queue.ts";
import type { Relay } from "../agent.ts";
import { anything, maybe, word } from "../fields.ts";

const requestSchema = z.object({
  id: anything,
  method: word,
  params: maybe(
    z.object({
      pane_id: word,
      state: word,
      custom_status: maybe(z.enum(["question", "recovery"])),
    }),
  ),
});

/** Passes each report on, in order and without its free text. The agent never waits. */
export async function relayReports(send: (report: object) => Promise<unknown>): Promise<Relay> {
  const folder = mkdtempSync(join(tmpdir(), "beckon-relay-"));
  const path = join(folder, "socket");
  const inOrder = newQueue();
  const server = createServer((socket) => {
    let text = "";
    socket.setEncoding("utf8").on("error", () => {});
    socket.on("data", (chunk) => {
      text += chunk;
      if (text.length > 1 << 20) socket.destroy();
      if (!text.includes("\n") || socket.writableEnded) return;
      const { id = null, ...report } =
        requestSchema.safeParse(parseJson(text.slice(0, text.indexOf("\n")))).data ?? {};
      socket.end(`${JSON.stringify({ id, result: {} })}\n`);
      inOrder(() => send(report)).catch(() => {});
    });
  });
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(path, resolve));
  return {
    env: {
      HERDR_ENV: "1",
      HERDR_SOCKET_PATH: path,
      HERDR_PANE_ID: `beckon-${crypto.randomUUID()}`,
    },
    async close() {
      server.close();
      rmSync(folder, { recursive: true, force: true });
      const allSent = inOrder(() => {});
      await Promise.race([allSent, Bun.sleep(1000)]);
    },
  };
}
