import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { connectSocket } from "../../src/watch/socket.ts";
import { tempFolder } from "../support/beckon.ts";

const answerAt = (path) =>
  new Promise((resolve) => {
    const link = connectSocket(path, {
      opened: () => link.send({ id: 1 }),
      message: resolve,
      closed: () => resolve("closed"),
    });
    onTestFinished(() => link.close());
  });

it.each(["plain", "my work", "a:b", "zoë", "50%20", "a#b?c"])(
  "reaches a socket in a folder named %s",
  async (name) => {
    const path = join(tempFolder(), name, "s.sock");
    fs.mkdirSync(join(path, ".."));
    expect(await answerAt(path)).toBe("closed");
    const server = Bun.serve({
      unix: path,
      fetch: (request) => void server.upgrade(request),
      websocket: { message: (socket, text) => void socket.send(text) },
    });
    onTestFinished(() => server.stop(true));
    expect(await answerAt(path)).toBe('{"id":1}');
  },
);
