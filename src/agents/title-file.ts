import { join } from "node:path";
import { readText } from "../system/files.ts";
import { modifiedAt } from "./adopt.ts";
import type { AdapterContext } from "./agent.ts";
import type { Conversations } from "./conversations.ts";
import type { NewSource } from "./define-agent.ts";
import { named, titled } from "./facts.ts";

/** A small file near the transcript, in which an agent keeps the session's title. */
export interface TitleFile {
  /** From the transcript's folder. */
  path: string;
  /** `isTyped` is set where the user gave the title, which then is the session's name. */
  read(text: string): { title: string | undefined; isTyped: boolean | undefined };
}

export function titlesIn<Memory>(file: TitleFile): NewSource<Memory> {
  return (context, conversations) => ({ reconcile: titleReader(context, conversations, file) });
}

/** Returns what reads the title of each conversation whose file has changed. */
export function titleReader<Memory>(
  context: AdapterContext,
  conversations: Conversations<Memory>,
  file: TitleFile,
): () => void {
  const versions = new WeakMap<object, number>();
  return () => {
    for (const followed of conversations.values()) {
      if (!followed.transcriptPath) continue;
      const path = join(followed.transcriptPath, "..", file.path);
      const version = modifiedAt(path);
      if (version === (versions.get(followed) ?? 0)) continue;
      versions.set(followed, version);
      const { title, isTyped } = file.read(readText(path));
      const facts = [...titled(title), named(isTyped ? title : undefined)];
      followed.emit({ at: context.now(), source: "status" }, facts);
    }
  };
}
