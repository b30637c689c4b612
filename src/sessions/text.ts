import type { Signal } from "./signal.ts";

/** The agent's own words. They are kept beside the row, never in it, so they are never stored. */
export interface Text {
  title?: string;
  reply?: { at: number; text: string };
  requests?: { id: string; text: string }[];
}

const MAX_REQUESTS = 8;

export function withText(before: Text, { fact, at }: Signal): Text {
  const isNewer = at >= (before.reply?.at ?? 0);
  if (fact.kind === "prompted" && isNewer) return { ...before, reply: undefined };
  if (fact.kind !== "text") return before;
  const { title, lastReply, request } = fact;
  const others = (before.requests ?? []).filter(({ id }) => id !== request?.id);
  return {
    title: title ?? before.title,
    reply: lastReply !== undefined && isNewer ? { at, text: lastReply } : before.reply,
    requests: request ? [...others, request].slice(-MAX_REQUESTS) : others,
  };
}

/** As much of the text as the user has opted in to. The rest is dropped. */
export function allowedText(
  text: Text,
  settings: { showText: boolean; showTitles: boolean },
): Text {
  if (settings.showText) return text;
  return settings.showTitles && text.title ? { title: text.title } : {};
}
