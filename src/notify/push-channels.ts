import type { Config } from "../config/schema.ts";
import { run } from "../system/run.ts";
import type { Receipt, Refusal } from "./push-http.ts";
import type { Send } from "./push-sender.ts";
import type { Push } from "./push-wording.ts";

export interface Channel {
  /** Its key under `push` in the settings. */
  name: string;
  /** Never rejects. */
  send: Send;
}

export function channelsOf(settings: Config["push"], limitMs: number): Channel[] {
  const { ntfy, webhook, command } = settings;
  const channels: (Channel | undefined)[] = [
    ntfy && webChannel("ntfy", ({ ntfySender }) => ntfySender(ntfy, limitMs)),
    webhook && webChannel("webhook", ({ webhookSender }) => webhookSender(webhook, limitMs)),
    command && { name: "command", send: (push) => runCommand(command, push, limitMs) },
  ];
  return channels.filter((channel) => channel !== undefined);
}

function webChannel(
  name: string,
  senderIn: (senders: typeof import("./push-sender.ts")) => Send,
): Channel {
  const sender = import("./push-sender.ts").then(senderIn);
  return { name, send: async (push) => (await sender)(push) };
}

async function runCommand(
  command: readonly string[],
  push: Push,
  timeoutMs: number,
): Promise<Receipt | Refusal> {
  const env = { BECKON_TITLE: push.title, BECKON_MESSAGE: push.message };
  const { ok, code, missing } = await run(command, {
    env,
    input: `${JSON.stringify(push)}\n`,
    timeoutMs,
  });
  if (ok) return {};
  if (missing) return { cause: "its program was not found", final: true };
  return {
    cause:
      code === null
        ? "its program could not start, or did not end in time"
        : `its program exited with ${code}`,
    final: false,
  };
}
