// The shared server's JSON-RPC socket. Beckon asks and listens. It never answers a request, since
// those are the user's.
import * as z from "zod/mini";
import { parseJson } from "../../system/encoding.ts";
import type { Link } from "../../watch/socket.ts";
import type { AdapterContext } from "../agent.ts";
import { anything, flag, maybe, number, path, text, word } from "../fields.ts";

const statusSchema = z.object({ type: z.string(), activeFlags: maybe(z.array(z.string())) });
const threadSchema = z.object({
  id: z.string().check(z.maxLength(200)),
  sessionId: word,
  parentThreadId: word,
  threadSource: word,
  ephemeral: flag,
  /** In seconds. */
  createdAt: number,
  name: text,
  cwd: path,
  path,
  status: maybe(statusSchema),
});
const noticeSchema = z.object({
  threadId: word,
  threadName: text,
  status: maybe(statusSchema),
  thread: maybe(threadSchema),
});
const messageSchema = z.object({
  id: anything,
  method: word,
  params: maybe(noticeSchema),
  result: anything,
});
const readSchema = z.object({ thread: threadSchema });
const idsSchema = z.object({ data: z.array(z.string()) });
const serversSchema = z.object({ data: z.array(z.object({ name: word, httpOrigin: text })) });

export type ThreadStatus = z.output<typeof statusSchema>;
export type ThreadInfo = z.output<typeof threadSchema>;
export type Notice = z.output<typeof noticeSchema>;

export interface FeedEvents {
  ready(): Promise<void>;
  notice(method: string, notice: Notice): void;
  closed(): void;
}

const ANSWER_LIMIT_MS = 5000;

export class Feed {
  private readonly link: Link;
  private readonly waiting = new Map<unknown, (result: unknown) => void>();
  private lastId = 0;

  constructor(context: AdapterContext, socket: string, events: FeedEvents) {
    const greet = async (): Promise<void> => {
      const clientInfo = { name: "beckon", version: "1" };
      const wasRefused = (await this.ask("initialize", { clientInfo })) === undefined;
      const fault = wasRefused ? "the shared server did not accept Beckon's greeting" : null;
      context.reportFault("status", fault);
      this.link.send({ method: "initialized" });
      await events.ready();
    };
    this.link = context.connect(socket, {
      opened: () => context.inBackground(greet()),
      message: (data) => {
        const { id, method, params, result } = messageSchema.safeParse(parseJson(data)).data ?? {};
        if (!method) this.waiting.get(id)?.(result);
        else if (id === undefined && params) events.notice(method, params);
      },
      closed: () => {
        this.close();
        events.closed();
      },
    });
  }

  async loadedThreads(): Promise<string[] | undefined> {
    return idsSchema.safeParse(await this.ask("thread/loaded/list", {})).data?.data;
  }

  async readThread(threadId: string): Promise<ThreadInfo | undefined> {
    return readSchema.safeParse(await this.ask("thread/read", { threadId })).data?.thread;
  }

  /** The port of a small server inside the thread's terminal UI. Asking takes up to 1.3 s. */
  async terminalPort(threadId: string): Promise<number | undefined> {
    const answer = await this.ask("mcpServerStatus/list", { threadId });
    const servers = serversSchema.safeParse(answer).data?.data;
    const origin = servers?.find(({ name }) => name === "codex_tui")?.httpOrigin ?? "";
    return Number(URL.parse(origin)?.port) || undefined;
  }

  close(): void {
    for (const answer of this.waiting.values()) answer(undefined);
    this.link.close();
  }

  /** Undefined for an error, or for no answer in time. */
  private ask(method: string, params: object): Promise<unknown> {
    const id = ++this.lastId;
    return new Promise((resolve) => {
      const answer = (result: unknown): void => {
        clearTimeout(timer);
        this.waiting.delete(id);
        resolve(result);
      };
      const timer = setTimeout(answer, ANSWER_LIMIT_MS).unref();
      this.waiting.set(id, answer);
      this.link.send({ id, method, params });
    });
  }
}
