import { confirm } from "@clack/prompts";
import { parseKey } from "../config/key.ts";
import { loadConfig } from "../config/load.ts";
import { platform } from "../platform/current.ts";
import { currentWay } from "../shortcut/ways.ts";
import { editConfig } from "./config-file.ts";
import { member, remove } from "./json-text.ts";
import type { Review } from "./review.ts";
import { setSetting } from "./switches.ts";

/** On Windows, Ctrl+Alt is AltGr, with which B types a bracket in some layouts. */
const OFFERED = platform.name === "windows" ? "Shift+Super+B" : "Ctrl+Alt+B";

/** Asks a person at a desktop about `shortcut`. Either answer is kept, so it is asked once. */
export async function askAboutShortcut(path: string, review: Review): Promise<void> {
  const { config, written } = await loadConfig(path);
  const key = parseKey(OFFERED);
  const way = await currentWay();
  if (!config || !key || !way || "shortcut" in written) return;
  const message = `Use ${key.text} to go to the next agent, from any window?`;
  const answer = await confirm({ message, initialValue: false, withGuide: false });
  if (typeof answer !== "boolean") return;
  await setSetting(path, "shortcut", answer ? key.text : null);
  if (answer && way.stepByHand) review.toDo.add(way.stepByHand(key));
}

/** A Beckon that runs on lets go of the key as soon as the setting has gone. */
export async function planReturnOfShortcut(path: string, review: Review): Promise<void> {
  const key = parseKey((await loadConfig(path)).config?.shortcut ?? "");
  if (!key) return;
  review.also(`The key ${key.text} will be given back.`, async () => {
    await editConfig(path, (text, root) => {
      const value = member(root, "shortcut");
      return value ? remove(text, value) : text;
    });
    // A desktop that does not answer must not hold up the rest.
    await (await currentWay())?.forget?.().catch(() => {});
  });
}
