import { homedir } from "node:os";
import * as z from "zod/mini";
import type { StandingRule } from "../sessions/session.ts";
import type { MatchableRule } from "../sessions/standing.ts";

const text = z.optional(
  z.string({ error: "expected text in quotes" }).check(z.minLength(1, "is empty")),
);
const flag = z.optional(z.boolean({ error: "expected true or false" }));

/** One entry of `rules`, as the user writes it. */
export const ruleSchema = z
  .strictObject({ folder: text, agent: text, host: text, mute: flag, hide: flag })
  .check(
    z.refine(
      ({ folder, agent, host }) => (folder ?? agent ?? host) !== undefined,
      'needs a "folder", an "agent" or a "host"',
    ),
    z.refine(({ mute, hide }) => (mute ?? hide) !== undefined, 'needs "mute" or "hide"'),
  );

export const rulesSchema = z.array(z.pipe(ruleSchema, z.transform(withGlob)), {
  error: "expected a list of rules",
});

export function asWritten({ glob: _, ...rule }: MatchableRule): StandingRule {
  return rule;
}

/** `~` is the home folder. A host's home, and a folder that is not absolute, may lie anywhere. */
function withGlob(rule: StandingRule): MatchableRule {
  if (rule.folder === undefined) return rule;
  const home = (): string => (rule.host === undefined ? homedir() : "/**");
  const path = rule.folder.replace(/^~(?=$|[\\/])/, home).replaceAll("\\", "/");
  const isAnchored = /^(\/|[a-z]:|\*\*)/i.test(path);
  // A glob covers all below the folders that it matches, so an ending that says so is dropped.
  return { ...rule, glob: (isAnchored ? path : `**/${path}`).replace(/(\/+(\*\*)?)+$/, "") };
}
