import { agentOf, type Row } from "./row.ts";
import type { StandingRule } from "./session.ts";

/** A rule, with its folder as a glob of absolute paths that have forward slashes. */
export interface MatchableRule extends StandingRule {
  glob?: string | undefined;
}

/** Whether a session is muted: by the user's own mark on it, or else by a rule. */
export function isMuted(row: Row, rules: readonly MatchableRule[]): boolean {
  return row.marks.muted ?? rules.some((rule) => rule.mute && covers(rule, row));
}

/** A session that the user has named, pinned or unmuted is shown in spite of a rule. */
export function isHidden(row: Row, rules: readonly MatchableRule[]): boolean {
  const { name, pin, muted } = row.marks;
  const isWanted = name !== undefined || pin !== undefined || muted === false;
  return !isWanted && rules.some((rule) => rule.hide && covers(rule, row));
}

function covers({ agent, host, glob }: MatchableRule, row: Row): boolean {
  return (
    (agent === undefined || agent.toLowerCase() === agentOf(row).toLowerCase()) &&
    (host === undefined || host.toLowerCase() === row.host?.toLowerCase()) &&
    (glob === undefined || isUnder(glob, row.surroundings.cwd))
  );
}

/** Whether the folder, or one above it, matches. Brackets in a real name need no escape. */
function isUnder(glob: string, cwd: string | undefined): boolean {
  if (cwd === undefined) return false;
  const folder = `${cwd.replaceAll("\\", "/")}/`;
  return folder.startsWith(`${glob}/`) || new Bun.Glob(`${glob}/**`).match(folder);
}
