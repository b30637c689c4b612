import type { Socket } from "node:net";
import type { Engine } from "../../engine/engine.ts";
import { placeOf } from "../../engine/place.ts";
import { forExport } from "../../sessions/mirrored.ts";
import type { Row } from "../../sessions/row.ts";
import { allowedText } from "../../sessions/text.ts";
import { stackOf } from "../../system/errors.ts";
import {
  type ClientSettings,
  type FromHost,
  lineOf,
  linesOf,
  MAX_LINE_BYTES,
  parseToHost,
  type ToHost,
} from "../protocol.ts";
import { loginsShowing, markLogin, selectPane } from "./panes.ts";

/** After each batch of rows the feed rests, which bounds the traffic of a flood of hooks. */
const REST = { leastMs: 20, msPerRow: 2, bytesPerMs: 2000 };

/**
 * The remote engine's side of one link: it sends the rows, and answers the client's two questions.
 */
export class Feed {
  /** Undefined until the client has asked for the rows. */
  settings: ClientSettings | undefined;
  readonly ended: Promise<void>;
  /** What was last sent of each row. */
  private readonly sent = new Map<string, string>();
  private readonly changedIds = new Set<string>();
  /** For each marked login, what puts its title back. */
  private readonly unmarks = new Map<string, () => void>();
  private flushing = false;

  constructor(
    private readonly socket: Socket,
    private readonly engine: Engine,
    private readonly onSettings: () => void,
  ) {
    socket.on("error", () => {});
    this.ended = this.listen()
      .catch(() => {})
      .finally(() => socket.destroy());
  }

  /** The row is new, has changed or has gone. */
  changed({ id }: Row): void {
    if (!this.settings) return;
    this.changedIds.add(id);
    if (!this.flushing) this.flush().catch((error) => this.failed(error));
  }

  heartbeat(): void {
    if (this.settings && !this.socket.writableNeedDrain)
      this.send({ type: "heartbeat", now: this.engine.world.now() });
  }

  private async listen(): Promise<void> {
    for await (const line of linesOf(this.socket)) {
      const message = parseToHost(line);
      if (message === "garbled") return;
      if (message !== "unknown") this.answer(message).catch((error) => this.failed(error));
    }
  }

  private async answer(message: ToHost): Promise<void> {
    const { engine } = this;
    const { table } = engine.world;
    switch (message.type) {
      case "watch":
        this.settings = message.settings;
        this.onSettings();
        return this.sendList();
      case "select": {
        const selection = await selectPane(engine.withId(message.id), table);
        return this.send({ type: "selected", question: message.question, selection });
      }
      case "mark":
        this.unmarks.get(message.terminal)?.();
        this.unmarks.delete(message.terminal);
        if (message.marker)
          this.unmarks.set(message.terminal, markLogin(message.terminal, message.marker, table));
        return;
      case "who-looks": {
        const places = message.ids.map((id) => {
          const row = engine.withId(id);
          return row ? placeOf(row) : null;
        });
        const logins = await loginsShowing(places, table);
        return this.send({ type: "looking", question: message.question, logins });
      }
    }
  }

  private sendList(): void {
    this.sent.clear();
    this.send({ type: "list-begins", now: this.engine.world.now() });
    // The client takes only so many rows, so those that need the user go first.
    const urgent = (row: Row): number => Number(this.engine.view(row)?.session.needsAttention);
    const rows = [...this.engine.rows].sort((a, b) => urgent(b) - urgent(a));
    for (const { id } of rows) this.sendRow(id);
    this.send({ type: "list-ends" });
  }

  /** While the link is stalled, changes wait here as ids, so they take no more room with time. */
  private async flush(): Promise<void> {
    this.flushing = true;
    await new Promise(setImmediate);
    while (this.changedIds.size > 0 && !this.socket.destroyed) {
      const ids = this.socket.writableNeedDrain ? [] : [...this.changedIds];
      let restMs = REST.leastMs;
      for (const id of ids) {
        this.changedIds.delete(id);
        restMs += REST.msPerRow + this.sendRow(id) / REST.bytesPerMs;
      }
      await Bun.sleep(restMs);
    }
    this.flushing = false;
  }

  /** Returns how many bytes that took. */
  private sendRow(id: string): number {
    const { engine } = this;
    const found = engine.withId(id);
    if (!found) {
      if (this.sent.delete(id)) this.send({ type: "gone", id });
      return 0;
    }
    const row = forExport(found);
    const text = this.settings ? allowedText(engine.textOf(found), this.settings) : undefined;
    const content = JSON.stringify([row, text]);
    if (this.sent.get(id) === content) return 0;
    this.sent.set(id, content);
    // A line that is too long would end the link. Null makes the client refuse this row alone.
    const fits = Buffer.byteLength(content) < MAX_LINE_BYTES - 256;
    this.send({
      type: "row",
      id,
      now: engine.world.now(),
      ...(fits ? { row, text } : { row: null }),
    });
    return content.length;
  }

  private send(message: FromHost): void {
    this.socket.write(lineOf(message));
  }

  private failed(error: unknown): void {
    this.engine.world.log(`A link failed: ${stackOf(error)}`);
    this.socket.destroy();
  }
}
