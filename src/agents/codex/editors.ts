// An editor starts a server of its own and speaks to it through stdio. Each of its threads is a row
// with no process, shown in the window that the server descends from.

import * as z from "zod/mini";
import type { ProcessId } from "../../sessions/signal.ts";
import { parseJson } from "../../system/encoding.ts";
import { readFirstLine } from "../../system/files.ts";
import type { AdapterContext, RunningAgent } from "../agent.ts";
import type { Conversations } from "../conversations.ts";
import { path, word } from "../fields.ts";
import { type FollowedConversation, LONG_AGO } from "../followed-conversation.ts";
import type { CodexState } from "./memory.ts";
import { findRollout } from "./rollout.ts";

const SHARED_SERVER = /(^| )(--managed-daemon|daemon|proxy|--listen[ =](?!stdio)\S*)( |$)/;
const APP_ORIGINATOR = "Codex Desktop";
const IN_EXTENSION = /[\\/]openai\.chatgpt-/;
const OWN_CLIENTS = /^codex[-_](tui|exec|cli_rs)$/;

const firstLineSchema = z.object({
  payload: z.object({
    cwd: path,
    originator: z.string(),
    parent_thread_id: word,
    thread_source: word,
  }),
});
type Origin = z.output<typeof firstLineSchema>["payload"];

export function editorsServers(context: AdapterContext): RunningAgent[] {
  return context.auxiliaries("server").filter(({ args }) => !SHARED_SERVER.test(args));
}

export class Editors {
  /** The loaded threads of each profile whose rollouts have been looked at. */
  private readonly examined = new Map<string, string[]>();

  constructor(
    private readonly context: AdapterContext,
    private readonly conversations: Conversations<CodexState>,
  ) {}

  isServer({ pid }: ProcessId): boolean {
    return editorsServers(this.context).some((server) => server.pid === pid);
  }

  show({ subject }: FollowedConversation<CodexState>, { pid, start }: ProcessId): void {
    const { viewer } = this.context.rowOf(subject)?.surroundings ?? {};
    if (viewer?.pid !== pid || viewer.start !== start) this.context.showIn(subject, { pid, start });
  }

  /** Finds an editor's threads among the loaded ones, where no trusted hook reports them. */
  adopt(profile: string, loaded: readonly string[]): void {
    const servers = editorsServers(this.context);
    const examined = (this.examined.get(profile) ?? []).filter((id) => loaded.includes(id));
    this.examined.set(profile, examined);
    for (const id of servers.length > 0 ? loaded : []) {
      if (examined.includes(id) || this.conversations.isOpen(id)) continue;
      const rollout = findRollout(profile, id);
      const origin = rollout && originOf(rollout);
      if (!origin) continue;
      examined.push(id);
      const [server, rival] = serversOf(origin, servers);
      if (isEditorsThread(origin) && server && !rival) this.open(id, rollout, origin, server);
    }
  }

  private open(id: string, rollout: string, { cwd }: Origin, { pid, start }: ProcessId): void {
    const subject = { agent: this.context.agent, host: null, conversation: id, process: null };
    const followed = this.conversations.get(subject).startedIn(cwd);
    followed.emit({ at: LONG_AGO, source: "status" }, [
      { kind: "opened" },
      { kind: "details", details: { server: { pid, start } } },
    ]);
    followed.followTranscript(rollout);
    this.show(followed, { pid, start });
  }
}

/** Those that may hold a thread: of its kind, the app's or an editor's, and then of its folder. */
function serversOf({ originator, cwd }: Origin, servers: RunningAgent[]): RunningAgent[] {
  const isOfApp = originator === APP_ORIGINATOR;
  const ofKind = servers.filter(({ file = "" }) => IN_EXTENSION.test(file) !== isOfApp);
  const likely = ofKind.length > 0 ? ofKind : servers;
  return likely.length > 1 ? likely.filter((server) => server.cwd === cwd) : likely;
}

function isEditorsThread({
  originator,
  parent_thread_id,
  thread_source = "user",
}: Origin): boolean {
  return !OWN_CLIENTS.test(originator) && !parent_thread_id && thread_source === "user";
}

/** What a rollout's first line says of who began the thread. */
function originOf(rollout: string): Origin | undefined {
  return firstLineSchema.safeParse(parseJson(readFirstLine(rollout))).data?.payload;
}
