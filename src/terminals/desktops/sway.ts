import { once } from "node:events";
import { createConnection } from "node:net";
import { endianness } from "node:os";
import * as z from "zod/mini";
import { parseJson } from "../../system/encoding.ts";
import { Failure, messageOf } from "../../system/errors.ts";
import { itemsOf, textField } from "../programs.ts";
import type { Desktop, Window } from "./desktop.ts";

// A message is this word, the payload's length, the type and the payload: see sway-ipc(7).
const MAGIC = Buffer.from("i3-ipc");
const HEADER_BYTES = MAGIC.length + 8;
const RUN_COMMAND = 0;
const GET_TREE = 4;
const LIMIT_MS = 2000;

const nodeSchema = z.object({
  id: z.number(),
  /** Only windows have one. */
  pid: z.nullish(z.number()),
  name: textField,
  app_id: textField,
  focused: z.catch(z.boolean(), false),
  nodes: z.optional(z.unknown()),
  floating_nodes: z.optional(z.unknown()),
});

export const sway: Desktop = {
  name: "sway",
  detect: (env) => Boolean(env.SWAYSOCK),
  windows: async () => windowsIn([await ask(GET_TREE)]),
  raise: ({ id }) => ask(RUN_COMMAND, `[con_id=${Number(id)}] focus`),
};

function windowsIn(nodes: unknown): Window[] {
  return itemsOf(nodeSchema, nodes).flatMap((node) => {
    const { id, pid, name, focused, app_id } = node;
    if (pid) return [{ id: String(id), pid, title: name, front: focused, app: app_id }];
    return [...windowsIn(node.nodes), ...windowsIn(node.floating_nodes)];
  });
}

/** Presence asks often, so this speaks to sway's socket and starts no swaymsg. */
async function ask(type: number, command = ""): Promise<unknown> {
  const payload = Buffer.from(command);
  const numbers = new Uint8Array(Uint32Array.of(payload.length, type).buffer);
  const socket = createConnection(process.env.SWAYSOCK ?? "");
  socket.setTimeout(LIMIT_MS, () => socket.destroy(new Error("it took too long")));
  try {
    await once(socket, "connect");
    socket.write(Buffer.concat([MAGIC, numbers, payload]));
    let reply = Buffer.alloc(0);
    for await (const chunk of socket) {
      reply = Buffer.concat([reply, chunk]);
      if (isWhole(reply)) return parseJson(reply.subarray(HEADER_BYTES).toString());
    }
    throw new Error("it closed the connection");
  } catch (error) {
    const remedy = "Start Beckon from inside this sway session.";
    throw new Failure(`sway does not answer: ${messageOf(error)}`, remedy);
  } finally {
    socket.destroy();
  }
}

function isWhole(reply: Buffer): boolean {
  if (reply.length < HEADER_BYTES) return false;
  return reply.length >= HEADER_BYTES + reply[`readUInt32${endianness()}`](MAGIC.length);
}
