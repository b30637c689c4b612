import type { ProcessId, Subject } from "../sessions/signal.ts";
import type { AdapterContext } from "./agent.ts";
import { FollowedConversation, type Transcript } from "./followed-conversation.ts";

/** The conversations that one adapter follows. `Memory` is what it keeps about each. */
export class Conversations<Memory> {
  private readonly all = new Map<string, FollowedConversation<Memory>>();

  constructor(
    private readonly context: AdapterContext,
    private readonly freshMemory: () => Memory,
    private readonly transcript?: Transcript<Memory>,
  ) {}

  find(id: string | null, host: string | null = null): FollowedConversation<Memory> | undefined {
    return this.all.get(keyOf(id, host));
  }

  /** Whether a conversation on this machine is followed, and open in a living row. */
  isOpen(id: string): boolean {
    const followed = this.find(id);
    return followed !== undefined && this.hasOpenRow(followed.subject);
  }

  values(): Iterable<FollowedConversation<Memory>> {
    return this.all.values();
  }

  /** Finds the conversation, or begins to follow it. In another process it begins again. */
  get(subject: Subject): FollowedConversation<Memory> {
    const { context } = this;
    if (subject.conversation === null)
      return new FollowedConversation(context, subject, this.freshMemory(), undefined);
    const known = this.find(subject.conversation, subject.host);
    if (known && !areDifferent(known.subject.process, subject.process)) {
      if (subject.process) known.subject = subject;
      return known;
    }
    known?.close();
    const followed = new FollowedConversation(
      context,
      subject,
      this.freshMemory(),
      this.transcript,
    );
    this.all.set(keyOf(subject.conversation, subject.host), followed);
    return followed;
  }

  /** Reads what a process has written since the last file event. */
  catchUpWith({ pid }: ProcessId): void {
    for (const followed of this.all.values())
      if (followed.subject.process?.pid === pid) followed.catchUp();
  }

  forgetClosed(): void {
    this.forget(({ subject }) => !this.hasOpenRow(subject));
  }

  forgetAll(): void {
    this.forget(() => true);
  }

  private hasOpenRow(subject: Subject): boolean {
    const row = this.context.rowOf(subject);
    if (!row || row.death) return false;
    return row.conversations.some(
      ({ id, evidence }) => id === subject.conversation && !evidence.closed,
    );
  }

  private forget(isOver: (followed: FollowedConversation<Memory>) => boolean): void {
    for (const [key, followed] of this.all) {
      if (!isOver(followed)) continue;
      followed.close();
      this.all.delete(key);
    }
  }
}

function keyOf(id: string | null, host: string | null): string {
  return `${host ?? ""} ${id}`;
}

/** A process that is not known may be either. */
function areDifferent(one: ProcessId | null, other: ProcessId | null): boolean {
  return one !== null && other !== null && (one.pid !== other.pid || one.start !== other.start);
}
