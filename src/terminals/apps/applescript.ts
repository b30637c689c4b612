import { platform } from "../../platform/current.ts";
import { idleMs } from "../../platform/macos/idle.ts";
import type { PaneClues, Tab, Terminal } from "../layers.ts";
import type { Probe } from "../probe.ts";
import { askToAutomate, automate, mayAutomate, noteInUse, scriptError } from "./automation.ts";
import { keyByMarker, type ListedPane } from "./folder-marker.ts";

interface Pane extends ListedPane {
  focused: boolean;
  title: string | null;
}

export interface Scripts {
  bundle: string;
  /**
   * Calls `my row(key, device or else folder, focused, title)` for each pane. There may be no front
   * window, as when all are in the Dock.
   */
  list: string;
  /**
   * Brings the pane whose key is in `wanted` to the front, then does `return true`.
   * A window is addressed by its id, since its position changes as it comes forward.
   */
  select: string;
  /** What else may keep a tab from being reached. */
  remedy?: string;
}

/** A terminal may change its tab this long after the key or click that asked for it. */
const TAB_LAG_MS = 1000;

// Inside a terminal's `tell`, "tab" means its tabs, so control characters are given by number.
const ROW = `property found : ""
on row(a, b, c, d)
  set gap to character id 31
  set found to found & a & gap & b & gap & c & gap & d & (character id 30)
end row`;

/** A terminal that macOS can script. What varies reaches the scripts only as an argument. */
export function scripted(
  terminal: Pick<Terminal, "name" | "process" | "app" | "claims">,
  { bundle, list, select, remedy }: Scripts,
): Terminal {
  const { name } = terminal;
  // Telling an application that is not running would start it.
  const application = `application id "${bundle}"`;
  const tell = (body: string) =>
    `if ${application} is running then\ntell ${application}\n${body}\nend tell\nend if`;
  const listScript = `${ROW}\non run\n${tell(list)}\nreturn found\nend run`;
  const selectScript = `on run argv
set wanted to item 1 of argv
${tell(select)}
return false
end run`;
  /** By the first process on a device, where the terminal does not tell devices. */
  const markedKeys = new Map<string, Promise<string | undefined>>();
  let last: { at: number; panes: Pane[] } | undefined;

  async function listPanes(): Promise<Pane[]> {
    const at = performance.now();
    last = { at, panes: panesIn(await automate(bundle, listScript)) };
    return last.panes;
  }

  /** No tab changes without input. */
  async function recentPanes({ maxAgeMs }: Probe): Promise<Pane[]> {
    if (maxAgeMs === 0) return listPanes();
    const ageMs = performance.now() - (last?.at ?? 0);
    const stands = last && ageMs < maxAgeMs && idleMs() > ageMs + TAB_LAG_MS;
    return (stands && last?.panes) || listPanes();
  }

  async function keyOf({ tty, cwd, processes }: PaneClues, panes: Pane[]) {
    const tellsDevices = panes.some(({ spot }) => spot.startsWith("/dev/tty"));
    if (tellsDevices) return panes.find(({ spot }) => spot === tty)?.key;
    const first = processes.at(-1);
    if (!tty || !first || panes.length === 0) return undefined;
    const mark = () => keyByMarker(tty, cwd, panes, listPanes);
    return markedKeys.getOrInsertComputed(`${first.pid} ${first.start}`, mark);
  }

  return {
    ...terminal,
    get remedy() {
      const error = scriptError(bundle);
      if (error) return `${name} did not follow Beckon's script (${error}). Use tmux in it.`;
      const where = "System Settings, under Privacy & Security, Automation";
      return remedy ?? `Let Beckon control ${name} in ${where}.`;
    },
    async askPermission() {
      if (platform.name !== "macos") return;
      // A pane that was not found gets another try.
      for (const [id, key] of markedKeys) if (!(await key)) markedKeys.delete(id);
      await askToAutomate(bundle);
    },
    async find(clues, probe): Promise<Tab | null> {
      if (platform.name !== "macos") return null;
      noteInUse(bundle, name);
      if (!mayAutomate(bundle)) return null;
      const panes = await probe.once(bundle, () => recentPanes(probe));
      const key = await keyOf(clues, panes);
      const pane = panes.find((each) => each.key === key);
      if (!pane) return null;
      async function selectPane(wanted: string): Promise<boolean> {
        const answer = await automate(bundle, selectScript, wanted);
        last = undefined;
        return answer.trim() === "true";
      }
      return { title: pane.title, focused: pane.focused, select: () => selectPane(pane.key) };
    },
  };
}

function panesIn(listed: string): Pane[] {
  return listed.split("\x1e").flatMap((row) => {
    const [key = "", spot, focused, title = null] = row.split("\x1f");
    return spot === undefined ? [] : { key, spot, focused: focused === "true", title };
  });
}
