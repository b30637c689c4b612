import { Failure } from "../system/errors.ts";
import type { Window } from "./layers.ts";
import { type Location, tabOf } from "./locate.ts";
import { ownWindows } from "./own-window.ts";
import type { FocusResult } from "./place.ts";
import { only } from "./programs.ts";
import type { Survey } from "./survey.ts";

export type Outcome = Omit<FocusResult, "where">;

const AT_PANE: Outcome = { reached: "pane", remedy: null };
const USE_TMUX = "Give the agent a window of its own, or run it inside tmux.";
const ONE_EACH =
  "Let the window's title show the project's folder, or start each window as a process of its own.";

/** Selects the terminal's tab and brings its window to the front. Rejects with a Failure if no window came. */
export async function raiseTerminal(location: Location, before: Survey): Promise<Outcome> {
  const { terminal, seat } = location;
  const name = terminal?.name ?? "that terminal";
  const found = await tabOf(location, before);
  const selected = (await found?.select().catch(() => false)) ?? false;
  // A terminal that cannot say where the keyboard is raises the window itself, and needs a moment for that.
  if (selected && found?.focused === null) await Bun.sleep(200);

  const survey = before.again();
  const { all, likely, sole } = await ownWindows(
    location,
    survey,
    selected ? await tabOf(location, survey) : null,
  );
  if (all.length === 0)
    throw new Failure(
      "No window on this desktop belongs to it",
      "Run the agent in a terminal on this desktop.",
    );
  const atWindow: Outcome = {
    reached: "window",
    remedy: terminal?.remedy ?? `Beckon cannot choose a tab in ${name}. ${USE_TMUX}`,
  };

  if (sole || !selected) {
    const window = only(likely);
    if (!window)
      throw new Failure(
        `Beckon cannot tell the ${all.length} windows of ${name} apart`,
        terminal?.remedy ?? ONE_EACH,
      );
    await raise(window, survey, terminal?.project?.(seat) ?? null);
    return sole ? AT_PANE : atWindow;
  }
  // Titles lag and repeat, so the terminal has the last word on which window was the right one.
  for (const window of new Set([...likely.filter(({ front }) => front), ...likely, ...all])) {
    await raise(window, survey, null);
    const focused = await settled(
      async () => (await tabOf(location, survey.again()))?.focused,
      400,
    );
    if (focused === false) continue;
    if (focused || likely.length === 1) return AT_PANE;
    return {
      reached: "window",
      remedy: `${name} does not say which window has the tab. Give the tab a title of its own.`,
    };
  }
  return all.length === 1 ? atWindow : { ...atWindow, reached: "nothing" };
}

async function raise(window: Window, survey: Survey, project: string | null): Promise<void> {
  await survey.desktop?.raise(window, project);
  if (await settled(async () => (await survey.again().front())?.id === window.id, 1500)) return;
  throw new Failure(
    `${survey.desktop?.name} did not bring the window to the front`,
    "Turn down its focus stealing prevention.",
  );
}

/** Asks again for as long as the answer is false and time is left. */
async function settled<T>(ask: () => Promise<T>, limitMs: number): Promise<T> {
  const deadline = performance.now() + limitMs;
  for (let pause = 5; ; pause *= 2) {
    const answer = await ask();
    if (answer !== false || performance.now() > deadline) return answer;
    await Bun.sleep(Math.min(pause, 100));
  }
}
