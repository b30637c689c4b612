// Beckon's extension for VS Code and its forks. Each window runs a copy, under Node.
import { readFileSync } from "node:fs";
import * as vscode from "vscode";
import { NEXT_COMMAND, SETTINGS_FILE } from "../protocol.ts";
import { Link } from "./link.ts";
import { EditorWindow } from "./window.ts";

const MESSAGE_MS = 8000;

export function activate(context: vscode.ExtensionContext): void {
  const { endpoint } = JSON.parse(readFileSync(context.asAbsolutePath(SETTINGS_FILE), "utf8"));
  const runsBesideUser = context.extension.extensionKind === vscode.ExtensionKind.UI;
  const report = (): void => link.report(() => window.describe());
  const window: EditorWindow = new EditorWindow(runsBesideUser && !!vscode.env.remoteName, report);
  const item = vscode.window.createStatusBarItem("count", vscode.StatusBarAlignment.Left);
  item.name = "Beckon";
  item.command = NEXT_COMMAND;

  const link: Link = new Link(endpoint, {
    connected: report,
    closed: () => item.hide(),
    async requested(request) {
      if (request.do === "count") return showCount(item, request.attention);
      const yes = await window.answer(request).catch(() => false);
      link.report(() => ({ ...window.describe(), answer: { id: request.id, yes } }));
    },
  });
  context.subscriptions.push(
    link,
    item,
    vscode.commands.registerCommand(NEXT_COMMAND, () => goToNext(link)),
    vscode.window.onDidOpenTerminal(report),
    vscode.window.onDidCloseTerminal(report),
    vscode.window.onDidChangeActiveTerminal(report),
    vscode.window.onDidChangeWindowState(() => {
      // Beckon's folder may have been missing, and then nothing watches it.
      link.connect();
      report();
    }),
  );
  link.connect();
}

function showCount(item: vscode.StatusBarItem, attention: number): void {
  const agents = attention === 1 ? "1 agent needs" : `${attention} agents need`;
  item.text = attention > 0 ? `$(bell-dot) ${attention} waiting` : "$(bell) 0";
  item.tooltip = attention > 0 ? `Beckon: ${agents} you. Click to go.` : "Beckon: nobody waits.";
  item.backgroundColor =
    attention > 0 ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  item.show();
}

async function goToNext(link: Link): Promise<void> {
  const message = await link.post("/v1/next").then(
    (reply): string | null => {
      const { session, remedy } = JSON.parse(reply);
      return session ? remedy : "No agent is waiting.";
    },
    (error: Error) => error.message,
  );
  // A notification would turn a folder's name into a link that runs a command.
  if (message) vscode.window.setStatusBarMessage(message, MESSAGE_MS);
}
