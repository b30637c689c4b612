// The editor's window, as Beckon may know it and change it. Nothing here sends a terminal any key.
import * as vscode from "vscode";
import { KEYBOARD_VIEW, type Question, type Report } from "../protocol.ts";

export class EditorWindow {
  private readonly pids = new WeakMap<vscode.Terminal, number | undefined>();

  constructor(
    /** The extension runs on the user's machine, and the terminals on another. */
    private readonly isRemote: boolean,
    private readonly changed: () => void,
  ) {}

  describe(): Report {
    const { terminals, activeTerminal, state } = vscode.window;
    const { name = "", workspaceFile, workspaceFolders = [] } = vscode.workspace;
    const folders = workspaceFolders.map(({ uri }) => uri);
    const project = workspaceFile ?? folders[0];
    return {
      extensionHost: process.pid,
      focused: state.focused,
      active: (activeTerminal && this.pidOf(activeTerminal)) ?? null,
      terminals: terminals.flatMap((terminal) => {
        const pid = this.pidOf(terminal);
        return pid ? { pid, name: terminal.name } : [];
      }),
      project: { name, path: project?.scheme === "file" ? project.fsPath : null },
      remote: this.isRemote
        ? { name: folders[0]?.authority ?? "", folders: folders.map(({ path }) => path) }
        : null,
    };
  }

  async answer(question: Question): Promise<boolean> {
    switch (question.do) {
      case "check-keyboard":
        return terminalHasKeyboard();
      case "show-terminal": {
        const hadKeyboard = vscode.window.state.focused && terminalHasKeyboard();
        vscode.window.terminals.find((each) => this.pidOf(each) === question.pid)?.show();
        return hadKeyboard;
      }
      case "show-editor":
        await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
        return true;
      case "open":
        return open(vscode.Uri.parse(`${vscode.env.uriScheme}://${question.link}`));
      default:
        return true;
    }
  }

  /** The pid of a shell that failed to start never comes, so none is waited for. */
  private pidOf(terminal: vscode.Terminal): number | undefined {
    void terminal.processId.then((pid) => {
      if (pid === this.pids.get(terminal)) return;
      this.pids.set(terminal, pid);
      this.changed();
    });
    const pid = this.pids.get(terminal);
    return pid && pid > 0 ? pid : undefined;
  }
}

/** No API tells this. But a view has this command only while its `when` holds. */
async function terminalHasKeyboard(): Promise<boolean> {
  return (await vscode.commands.getCommands(true)).includes(`${KEYBOARD_VIEW}.toggleVisibility`);
}

/** For an extension that is missing, the editor would offer to install it. */
function open(link: vscode.Uri): boolean {
  if (!vscode.extensions.getExtension(link.authority)) return false;
  // It may wait for the user's consent.
  void vscode.commands.executeCommand("vscode.open", link);
  return true;
}
