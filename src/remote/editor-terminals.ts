// A host's terminal that an editor here shows, under Remote-SSH, WSL or a dev container.
import { editorWindows } from "../terminals/editor-windows.ts";
import type { Place } from "../terminals/place.ts";
import { only } from "../terminals/programs.ts";
import type { Report } from "../vscode/protocol.ts";
import type { Login } from "./protocol.ts";

/**
 * The place here of the window that has one of the logins' shells as a terminal. Another machine
 * may have the same pid, so the window must also bear the host's name or hold the agent's folder.
 */
export function editorPlace(
  logins: readonly Login[],
  host: string,
  cwd: string | undefined,
): Place | undefined {
  const holding = remoteWindows().flatMap(({ terminals, extensionHost, remote }) => {
    const shell = terminals.find(({ pid }) => logins.some((login) => login.shell === pid));
    return shell && remote ? { ...remote, pid: extensionHost, remoteShell: shell.pid } : [];
  });
  const isNamed = ({ name }: { name: string }) =>
    name.split(/[+@]/).at(-1)?.toLowerCase() === host.split("@").at(-1)?.toLowerCase();
  const holdsFolder = (folder: string) => `${cwd}/`.startsWith(`${folder.replace(/\/$/, "")}/`);
  const found =
    holding.find(isNamed) ?? only(holding.filter(({ folders }) => folders.some(holdsFolder)));
  if (!found) return undefined;
  const { pid, remoteShell } = found;
  return { pid, tty: null, cwd: null, env: {}, inEditor: { remoteShell } };
}

export function remoteEditorIsInFront(): boolean {
  return remoteWindows().some(({ focused, terminals }) => focused && terminals.length > 0);
}

function remoteWindows(): Report[] {
  return [...editorWindows.values()].flatMap(({ report }) => (report?.remote ? report : []));
}
