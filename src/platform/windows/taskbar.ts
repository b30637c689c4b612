// Windows puts a new icon behind the ^, where nobody sees its count. With the user's leave, Beckon
// moves it out once. From then on its place is the user's to choose.
import { basename, join } from "node:path";
import { readText, writePrivate } from "../../system/files.ts";
import { run } from "../../system/run.ts";
import { waitFor } from "../../system/wait.ts";

export const ICON_SETTINGS = "HKCU\\Control Panel\\NotifyIconSettings";
const ADVICE = "Its icon may be hidden behind the ^ on the taskbar. Drag it out to see the count.";

/** "allowed" waits for the icon to appear. "advised" is a first start without that leave. */
type Stage = "allowed" | "done" | "advised";

export const stageFile = (home: string): string => join(home, "taskbar.txt");
export const isAllowed = (home: string): boolean =>
  ["allowed", "done"].includes(readText(stageFile(home)));

export async function allowPromotion(home: string): Promise<void> {
  setStage(home, (await promote(home)) ? "done" : "allowed");
}

/** For a watcher that has just made its icon. Resolves to what the user has to be told, if any. */
export async function revealIcon(home: string): Promise<string | undefined> {
  const stage = readText(stageFile(home));
  if (stage !== "" && stage !== "allowed") return undefined;
  // Windows makes the entry a moment after the icon.
  const isPromoted =
    stage === "allowed" && (await waitFor(() => promote(home), { everyMs: 1000, limitMs: 20_000 }));
  setStage(home, stage === "allowed" ? "done" : "advised");
  return isPromoted ? undefined : ADVICE;
}

/** False while Windows has no entry for the icon. */
async function promote(home: string): Promise<boolean> {
  const { stdout } = await run(["reg.exe", "query", ICON_SETTINGS, "/s", "/v", "ExecutablePath"]);
  // reg prints in the console's code page, which garbles many a user's name, so only the end counts.
  const end = `\\\\${RegExp.escape(basename(home))}\\\\helpers\\\\[^\\\\]+\\\\tray_windows_release\\.exe`;
  const entries = stdout.matchAll(new RegExp(`^(HKEY_.*)\\s+ExecutablePath.*${end}`, "gim"));
  const value = ["/v", "IsPromoted", "/t", "REG_DWORD", "/d", "1", "/f"];
  const writes = [...entries].map(([, key = ""]) => run(["reg.exe", "add", key, ...value]));
  return (await Promise.all(writes)).some(({ ok }) => ok);
}

function setStage(home: string, stage: Stage): void {
  writePrivate(stageFile(home), stage);
}
