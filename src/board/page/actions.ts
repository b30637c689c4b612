import type { Session } from "../../sessions/session.ts";
import { formatPlace } from "../../sessions/words.ts";
import type { FocusResult } from "../../terminals/place.ts";
import { ask } from "./api.ts";
import { toast } from "./toast.ts";

/** Does what the user asked, and tells them if it failed. The next snapshot shows the outcome. */
export async function act(path: string, body: object = {}): Promise<void> {
  await ask(path, body).catch(showFailure);
}

/** Goes to a session, and says so where that falls short. */
export async function visit(path: string): Promise<void> {
  const answer = await ask<FocusResult & { session: Session | null }>(path, {}).catch(showFailure);
  if (!answer) return;
  const { session, reached, where, remedy } = answer;
  if (!session) return toast("There is nowhere to go: nothing needs you, and nothing is unread.");
  if (reached !== "nothing" && !remedy) return;
  const outcome = reached === "nothing" ? "Could not go to" : "Went as far as possible to";
  const command = /`([^`]+)`/.exec(remedy ?? "")?.[1] ?? null;
  toast(`${outcome} ${formatPlace(session)}. It is in ${where}. ${remedy ?? ""}`, command);
}

function showFailure(error: Error): undefined {
  toast(error.message);
}
