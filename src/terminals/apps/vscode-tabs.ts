// The terminals and panels of VS Code and its forks, as Beckon's extension tells of them.
import type { Report } from "../../vscode/protocol.ts";
import { type EditorWindow, editorWindows } from "../editor-windows.ts";
import type { PaneClues, Tab } from "../layers.ts";
import type { Probe } from "../probe.ts";

interface Found {
  window: EditorWindow;
  report: Report;
  /** Undefined for a process that one of the window's extensions has started. */
  terminal: Report["terminals"][number] | undefined;
}

export function editorTab(editor: string, clues: PaneClues, probe: Probe): Tab | null {
  const found = find(clues);
  if (!found) return null;
  const { window, report, terminal } = found;
  const tab = { title: null, project: report.project, notesUndo: true };
  if (!terminal) {
    const link = clues.inEditor?.link;
    return {
      ...tab,
      isPanel: true,
      focused: report.focused,
      hasKeyboard: async () => null,
      select: async () => link !== undefined && (await window.ask({ do: "open", link })) === true,
    };
  }
  return {
    ...tab,
    focused: report.focused && report.active === terminal.pid,
    hasKeyboard: () => window.terminalHasKeyboard(probe.maxAgeMs),
    async select() {
      const wasInTerminal = await window.ask({ do: "show-terminal", pid: terminal.pid });
      if (wasInTerminal === null) return false;
      const { active, focused } = report;
      const otherWasActive = active !== null && active !== terminal.pid;
      const showOther = async () =>
        otherWasActive &&
        (await window.ask({ do: "show-terminal", pid: active })) !== null &&
        window.report?.terminals.some(({ pid }) => pid === active) === true;
      const showEditor = async () => (await window.ask({ do: "show-editor" })) === true;
      if (focused && !wasInTerminal) probe.undo?.push({ where: editor, run: showEditor });
      else if (otherWasActive) probe.undo?.push({ where: editor, run: showOther });
      return true;
    },
  };
}

/** The terminal's name in the editor, with its place among those that have the same name. */
export async function editorTerminalName(clues: PaneClues, probe: Probe): Promise<string | null> {
  const { window } = find(clues) ?? {};
  // No event tells of a new name.
  const refreshed = probe.once("editors", () => new Map<EditorWindow, Promise<unknown>>());
  if (window) await refreshed.getOrInsertComputed(window, () => window.ask({ do: "report" }));
  const { report, terminal } = find(clues) ?? {};
  if (!report || !terminal?.name) return null;
  const alike = report.terminals.filter(({ name }) => name === terminal.name);
  return alike.length > 1 ? `${terminal.name} ${alike.indexOf(terminal) + 1}` : terminal.name;
}

function find({ processes, owner, tty, inEditor }: PaneClues): Found | undefined {
  const pids = [...processes, ...(owner ? [owner] : [])].map(({ pid }) => pid);
  // While a window reloads, its old extension may still be connected. The later one is right.
  for (const window of [...editorWindows.values()].reverse()) {
    const { report } = window;
    if (!report) continue;
    const runsIt = pids.includes(report.extensionHost);
    const terminal = report.terminals.find(({ pid }) =>
      report.remote ? runsIt && pid === inEditor?.remoteShell : pids.includes(pid),
    );
    const isPanel = runsIt && tty === null && inEditor?.remoteShell === undefined;
    if (terminal || isPanel) return { window, report, terminal };
  }
  return undefined;
}
