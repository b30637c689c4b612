// A thread's name, and the command that resumes it. `session_index.jsonl` gains a line for each
// new name, and does not say whether the user typed it or the model invented it.
import { join, sep } from "node:path";
import * as z from "zod/mini";
import type { Fact } from "../../sessions/signal.ts";
import { plain } from "../../sessions/words.ts";
import { Tail } from "../../watch/tail.ts";
import type { AdapterContext } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import { named } from "../facts.ts";
import type { FollowedConversation } from "../followed-conversation.ts";
import { reopenedBy } from "../reopen.ts";
import type { CodexState } from "./memory.ts";
import { findRollout } from "./rollout.ts";
import { codexSetup } from "./setup.ts";

const lineSchema = z.object({
  id: z.string().check(z.maxLength(200)),
  thread_name: z.string().check(z.maxLength(1000)),
});

const MAX_NAMES = 1000;
/** It goes into a command, so it must not begin as an option does. */
const THREAD_ID = /^\w[\w-]*$/;

export const indexIn = (profile: string): string => join(profile, "session_index.jsonl");

export class Names {
  private readonly tails = new Map<string, Tail>();
  private readonly byThread = new Map<string, { name: string; isTyped: boolean }>();

  constructor(
    private readonly context: AdapterContext,
    private readonly conversations: Conversations<CodexState>,
  ) {}

  read(profile: string): void {
    const reader = {
      line: (value: unknown, old: boolean) => this.take(profile, value, old),
      replaced() {},
    };
    const tail = this.tails.get(profile) ?? new Tail(indexIn(profile), reader);
    this.tails.set(profile, tail);
    tail.read();
    this.tellRows();
  }

  /** A terminal can hold several threads. Its row is named for the one that it shows. */
  tellRows(): void {
    for (const followed of this.conversations.values()) {
      const facts = this.newFactsOf(followed);
      followed.emit({ at: this.context.now(), source: "transcript" }, facts);
    }
  }

  private newFactsOf({ subject, transcriptPath }: FollowedConversation<CodexState>): Fact[] {
    const { context } = this;
    const id = subject.conversation ?? "";
    const row = context.rowOf(subject);
    if (row?.shown.conversation !== id || row.host !== null || !THREAD_ID.test(id)) return [];
    const { reopen, typedName } = row.surroundings;
    const knowsThread = reopen?.command.at(-1) === id;
    const knowsAnotherThread = !!reopen && !knowsThread;
    const known = this.byThread.get(id);
    const typed = known?.isTyped ? plain(known.name) : undefined;
    const hasNewName = typed ? typed !== typedName : knowsAnotherThread;
    const facts = hasNewName ? [named(typed)] : [];
    if (knowsThread) return facts;

    const profile = context.profiles().find((each) => transcriptPath?.startsWith(each + sep));
    const resume = { command: ["codex", "resume", id], startsAgent: true };
    if (profile) facts.push(reopenedBy(resume, codexSetup, profile, context));
    // A thread with no rollout yet cannot be resumed.
    else if (knowsAnotherThread) facts.push({ kind: "placed", surroundings: { reopen: null } });
    return facts;
  }

  /** The model invents one name, with the first prompt. Any other is typed. In doubt it is not. */
  private take(profile: string, value: unknown, old: boolean): void {
    const line = lineSchema.safeParse(value).data;
    if (!line) return;
    const { id, thread_name: name } = line;
    const before = this.byThread.get(id);
    if (before?.name === name) return;
    const followed = this.conversations.find(id);
    followed?.catchUp();
    const isBeforeFirstPrompt =
      !old && followed?.evidence?.promptedAt === null && !findRollout(profile, id);
    const isTyped = !!before || isBeforeFirstPrompt || !!followed?.memory.isOldFormat;
    this.byThread.delete(id);
    this.byThread.set(id, { name, isTyped });
    const [oldest = ""] = this.byThread.keys();
    if (this.byThread.size > MAX_NAMES) this.byThread.delete(oldest);
  }
}
