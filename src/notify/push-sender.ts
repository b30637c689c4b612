// Sends pushes to a web service. It is loaded only where one is set up.
import type { Config } from "../config/schema.ts";
import { type Answer, exchange, type Receipt, type Refusal } from "./push-http.ts";
import { ntfy, type PushService, type Verdict, WEBHOOKS, webhookAt } from "./push-services.ts";
import type { Push } from "./push-wording.ts";

export type Send = (push: Push) => Promise<Receipt | Refusal>;
type Webhook = NonNullable<Config["push"]["webhook"]>;

export function ntfySender(
  { url, token }: NonNullable<Config["push"]["ntfy"]>,
  limitMs: number,
): Send {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  return senderTo(ntfy, { url, headers }, limitMs);
}

export function webhookSender(webhook: Webhook, limitMs: number): Send {
  const service = webhook.format ? WEBHOOKS[webhook.format] : webhookAt(new URL(webhook.url));
  return senderTo(service, webhook, limitMs);
}

function senderTo(
  service: PushService,
  { url, headers = {}, secret }: Webhook,
  limitMs: number,
): Send {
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
