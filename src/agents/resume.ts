import { type Row, shownOf } from "../sessions/row.ts";
import type { Surroundings } from "../sessions/signal.ts";
import type { ProcessTable } from "../system/processes.ts";
import { agentNamed } from "./catalog.ts";
import { inProfile } from "./reopen.ts";

/** An id comes from a payload, and must not read as a flag or change a link. */
const PLAIN_ID = /^\w[\w-]*$/;

/** How a row's session is opened again: as its adapter says, or by the agent's usual command. */
export function reopeningOf(
  row: Readonly<Row>,
  profiles: readonly string[],
): Surroundings["reopen"] {
  if (row.surroundings.reopen !== undefined) return row.surroundings.reopen;
  const agent = agentNamed(row.agent);
  const { id, details } = shownOf(row) ?? {};
  if (!agent?.resumeCommand || !id || !PLAIN_ID.test(id)) return null;
  const profile = profiles.findLast((folder) => details?.transcript?.startsWith(`${folder}/`));
  const command = [...agent.resumeCommand, id];
  return { command: inProfile(command, agent.setup, profile, profiles), startsAgent: true };
}

/** The links to a row's conversation, should an editor's panel or an app hold it. */
export function linksOf(row: Readonly<Row>, table: Pick<ProcessTable, "env">) {
  const { headless, parent } = row.surroundings;
  const id = shownOf(row)?.id ?? "";
  const isLinkable = !headless && !parent && PLAIN_ID.test(id);
  const { panelLink, desktopApp } = (isLinkable && agentNamed(row.agent)) || {};
  const variable = (name: string) => table.env(row.process?.pid ?? 0, [name])[name];
  return {
    inEditor: { link: panelLink?.(id) },
    inApp: desktopApp && { ...desktopApp, link: () => desktopApp.link(id, variable) },
  };
}
