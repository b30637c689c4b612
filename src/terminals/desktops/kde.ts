import { newQueue } from "../../system/queue.ts";
import { itemsOf } from "../programs.ts";
import type { Desktop, Window } from "./desktop.ts";
import { loadScript, type Script } from "./kde-script.ts";
import { windowSchema } from "./window-schema.ts";

/** How long one script reports the front window. It then unloads itself, even if Beckon is gone. */
const WATCH_MS = 60_000;
/** Beckon stops trusting that script a little earlier. */
const TRUST_MS = WATCH_MS - 5000;

// Plasma 5 says "client" wherever Plasma 6 says "window".
const PRELUDE = `
const isPlasma6 = Boolean(workspace.windowList);
const active = isPlasma6 ? "activeWindow" : "activeClient";
const all = () =>
  Array.from(isPlasma6 ? workspace.windowList() : workspace.clientList())
    .filter((w) => w.normalWindow);
const describe = (w) => ({
  id: String(w.internalId), pid: w.pid, title: w.caption, front: w === workspace[active],
  app: String(w.resourceClass),
});`;

const WATCH_FRONT = `
let front = null;
const tell = () => answer(front && front.normalWindow ? [describe(front)] : []);
function follow() {
  try {
    if (front) front.captionChanged.disconnect(tell);
  } catch (windowHasClosed) {}
  front = workspace[active];
  if (front) front.captionChanged.connect(tell);
  tell();
}
(isPlasma6 ? workspace.windowActivated : workspace.clientActivated).connect(follow);
var timer = new QTimer();
timer.timeout.connect(unload);
timer.start(${WATCH_MS});
follow();`;

const enqueue = newQueue();
let frontWatch: { script: Script; trustedUntil: number } | undefined;

export const kde: Desktop = {
  name: "KDE on Wayland",
  detect: (env) => Boolean(env.WAYLAND_DISPLAY) && /kde/i.test(env.XDG_CURRENT_DESKTOP ?? ""),
  windows: async () => itemsOf(windowSchema, await evaluate("all().map(describe)")),
  front: () => enqueue(watchedFront),
  raise({ id }) {
    const matching = `all().filter((w) => String(w.internalId) === ${JSON.stringify(id)})`;
    return evaluate(`${matching}.map((w) => Boolean((workspace[active] = w)))`);
  },
};

function evaluate(expression: string): Promise<string> {
  return enqueue(async () => {
    const script = await loadScript(`${PRELUDE}\nanswer(${expression});`);
    await script.unload();
    return script.answer;
  });
}

/** Presence asks this often. A script that stays loaded and tells each change makes that free. */
async function watchedFront(): Promise<Window | undefined> {
  if (!frontWatch || performance.now() > frontWatch.trustedUntil) {
    await frontWatch?.script.unload();
    frontWatch = undefined;
    const trustedUntil = performance.now() + TRUST_MS;
    frontWatch = { script: await loadScript(`${PRELUDE}${WATCH_FRONT}`), trustedUntil };
  }
  return itemsOf(windowSchema, frontWatch.script.answer)[0];
}
