import { confirm } from "@clack/prompts";
import { loadConfig } from "../config/load.ts";
import { setSetting } from "./switches.ts";

const QUESTION =
  "Show each agent's own title for its conversation? It tells sessions apart, may repeat words " +
  "of a prompt, and is never stored or pushed.";

/** Asks a person at a terminal about `showTitles`. Either answer is kept, so it is asked once. */
export async function askAboutTitles(path: string): Promise<void> {
  const { config, written } = await loadConfig(path);
  if (!config || config.showText || "showTitles" in written) return;
  const answer = await confirm({ message: QUESTION, initialValue: false, withGuide: false });
  if (typeof answer === "boolean") await setSetting(path, "showTitles", answer);
}
