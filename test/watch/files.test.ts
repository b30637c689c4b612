import { EventEmitter } from "node:events";
import { expect, it, vi } from "vitest";
import { watchFiles } from "../../src/watch/files.ts";
import { tempFolder } from "../support/beckon.ts";

it("looks again after an event, since a second write of the same moment sends none", async () => {
  const watcher = Object.assign(new EventEmitter(), { close: async () => {} });
  const path = tempFolder();
  let content = "";
  const read = [];
  const watch = watchFiles(true, () => watcher).watch(path, () => read.push(content));
  watcher.emit("all", "change", path);
  content = "busy";
  await vi.waitFor(() => expect(read).toEqual(["", "busy"]), 20_000);
  watch.close();
});
