// Windows Terminal has no command that names a tab. A tab bears its console's title, and the window
// that of the tab in front, so titles tell which is which.
import * as z from "zod/mini";
import { parseJson } from "../../system/encoding.ts";
import { run } from "../../system/run.ts";
import { selfCommand } from "../../system/self.ts";
import type { Window } from "../desktops/desktop.ts";
import type { Terminal } from "../layers.ts";
import { newMarker } from "../marker.ts";

/** Each reading starts a program. */
const TITLES_KEEP_MS = 10_000;
const titlesSchema = z.array(z.nullable(z.string()));

const SELECT_TAB = [
  "$ErrorActionPreference = 'Stop'",
  "Add-Type -AssemblyName UIAutomationClient, UIAutomationTypes",
  "$element = [Windows.Automation.AutomationElement]",
  "$window = $element::FromHandle([IntPtr][long]$env:BECKON_WINDOW)",
  "$named = [Windows.Automation.PropertyCondition]::new($element::NameProperty, $env:BECKON_MARKER)",
  "$kind = [Windows.Automation.ControlType]::TabItem",
  "$isTab = [Windows.Automation.PropertyCondition]::new($element::ControlTypeProperty, $kind)",
  "$wanted = [Windows.Automation.AndCondition]::new($named, $isTab)",
  "foreach ($try in 1..20) { $tab = $window.FindFirst('Descendants', $wanted)",
  "if ($tab) { $tab.GetCurrentPattern([Windows.Automation.SelectionItemPattern]::Pattern).Select(); exit 0 }",
  "Start-Sleep -Milliseconds 50 }",
  "exit 1",
].join("; ");

interface Reading {
  at: number;
  windowTitle: string;
  consoles: string;
  titles: Promise<(string | null)[]>;
}
let last: Reading | undefined;

export const windowsTerminal: Terminal = {
  name: "Windows Terminal",
  process: /^WindowsTerminal$/i,
  app: /^CASCADIA_HOSTING_WINDOW_CLASS$/,
  claims: (env) => Boolean(env.WT_SESSION),
  remedy: "Give the agent a tab of its own, and let programs set that tab's title.",
  async find({ processes }, probe) {
    const isOwn = (pid: number): boolean => processes.some((info) => info.pid === pid);
    const window = (await probe.windows()).find(({ consoles }) => consoles?.some(isOwn));
    const consoles = window?.consoles ?? [];
    const own = consoles.find(isOwn);
    if (!window || own === undefined || consoles.length === 1) return null;
    const focused = window.front && (await isInFront(window, consoles, consoles.indexOf(own)));
    const title = focused ? window.title : null;
    return { title, focused, windowId: window.id, select: () => select(window, own) };
  },
};

/** Null where titles do not tell: two are alike, or the window shows none of them. */
async function isInFront(window: Window, consoles: number[], own: number): Promise<boolean | null> {
  const known = last?.consoles === consoles.join() ? last : undefined;
  const isRecent = known && performance.now() - known.at < TITLES_KEEP_MS;
  const hasChanged = known?.windowTitle !== window.title;
  // The spinner of an agent in front changes the window's title all the time.
  if (isRecent && hasChanged && (await known.titles)[own] !== window.title) return null;
  const reading = isRecent && !hasChanged ? known : readTitles(window, consoles);
  const titles = await reading.titles;
  const alike = titles.filter((title) => title === window.title).length;
  if (titles[own] === window.title) return alike === 1 || null;
  return alike > 0 ? false : null;
}

function readTitles({ title }: Window, consoles: number[]): Reading {
  const titles = run([...selfCommand(), "console-title", ...consoles.map(String)]).then(
    ({ stdout }) => titlesSchema.safeParse(parseJson(stdout)).data ?? [],
  );
  last = { at: performance.now(), windowTitle: title, consoles: consoles.join(), titles };
  return last;
}

async function select(window: Window, pid: number): Promise<boolean> {
  const marker = newMarker();
  const marking = Bun.spawn([...selfCommand(), "console-title", `${pid}`, "--mark", marker], {
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  const { ok } = await run(
    ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", SELECT_TAB],
    {
      env: { BECKON_WINDOW: window.id, BECKON_MARKER: marker },
      timeoutMs: 10_000,
    },
  );
  await marking.stdin.end();
  await marking.exited;
  last = undefined;
  return ok;
}
