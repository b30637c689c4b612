import type { Session, StandingRule } from "./session.ts";

/** The rules that a menu offers for a session: to mute or hide all that share one trait. */
export function rulesLike(session: Session, trait: "folder" | "agent" | "host"): StandingRule[] {
  // A rule's folder is a glob, in which brackets make a character stand for itself.
  const folder = session.cwd?.replace(/[*?[{]/g, "[$&]") ?? null;
  const value = { folder, agent: session.agent, host: session.host }[trait];
  if (value === null) return [];
  // Another machine's folder is not the one of that name here.
  const onHost = trait === "folder" && session.host !== null ? { host: session.host } : {};
  const which = { [trait]: value, ...onHost };
  return [
    { ...which, mute: true },
    { ...which, hide: true },
  ];
}
