import type { Config } from "../config/schema.ts";
import { run } from "../system/run.ts";
import { type Answer, exchange, type Refusal } from "./push-http.ts";
import { ntfy, type PushService, type Verdict, WEBHOOKS, webhookAt } from "./push-services.ts";
import type { Push } from "./push-wording.ts";

export interface Receipt {
  /** Takes the message off the phone, where the service can. It is tried once, and never rejects. */
  withdraw?(): Promise<unknown>;
}

export interface Channel {
  /** Its key under `push` in the settings. */
  name: string;
  /** Never rejects. */
  send(push: Push): Promise<Receipt | Refusal>;
}

export function channelsOf(settings: Config["push"], limitMs: number): Channel[] {
  const { ntfy: topic, webhook, command } = settings;
  const headers: Record<string, string> = topic?.token
    ? { authorization: `Bearer ${topic.token}` }
    : {};
  const service =
    webhook && (webhook.format ? WEBHOOKS[webhook.format] : webhookAt(new URL(webhook.url)));
  const channels: (Channel | undefined)[] = [
    topic && { name: "ntfy", send: senderTo(ntfy, { url: topic.url, headers }, limitMs) },
    service && { name: "webhook", send: senderTo(service, webhook, limitMs) },
    command && { name: "command", send: (push) => runCommand(command, push, limitMs) },
  ];
  return channels.filter((channel) => channel !== undefined);
}

function senderTo(
  service: PushService,
  { url, headers = {}, secret }: NonNullable<Config["push"]["webhook"]>,
  limitMs: number,
): Channel["send"] {
  const options = { headers, limitMs, readsBody: service.judge !== undefined };
  const { judge = ({ ok }: Answer): Verdict | null => (ok ? null : {}) } = service;
  let lastWord: Refusal | undefined;
  return async (push) => {
    const request = service.request(push, new URL(url), secret);
    const answer = lastWord ?? (await exchange(request, options));
    if ("cause" in answer) return answer;
    const verdict = judge(answer);
    if (!verdict) {
      const withdrawal = service.withdrawal?.(request, answer);
      return withdrawal ? { withdraw: () => exchange(withdrawal, options) } : {};
    }
    const refusal = refusalOf(request.url, answer, verdict);
    if (verdict.retry === "never") lastWord = refusal;
    return refusal;
  };
}

function refusalOf({ host }: URL, answer: Answer, verdict: Verdict): Refusal {
  const { status, ok } = answer;
  const { code = "", retry, retryAfterSeconds } = verdict;
  const isPlainCode = /^(\d{1,9}|[a-z]+(_[a-z]+){1,5})$/.test(String(code));
  const mayPass = status >= 500 || status === 408 || status === 429;
  return {
    cause: `${host} answered ${status}${ok ? ", but refused it" : ""}${isPlainCode ? ` (${code})` : ""}`,
    final: retry ? retry !== "later" : !mayPass,
    retryAfterMs: Math.max(answer.retryAfterMs, Number(retryAfterSeconds) * 1000 || 0),
  };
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
