import { formatRule } from "../../sessions/labels.ts";
import type { StandingRule } from "../../sessions/session.ts";
import { act } from "./actions.ts";
import { ask } from "./api.ts";
import { button, element, find, setChildren } from "./dom.ts";
import { offerUndo, toast } from "./toast.ts";

/** Lists the standing rules, since nothing else on the page shows that one hides sessions. */
export async function refreshRules(): Promise<void> {
  const answer = await ask<{ rules: StandingRule[] }>("/v1/rules").catch(() => null);
  if (!answer) return;
  const line = (rule: StandingRule): HTMLElement => {
    const remove = button("Remove", () => removeRule(rule));
    return element("li", "", element("bdi", "", formatRule(rule)), " ", remove);
  };
  find("#rules").hidden = answer.rules.length === 0;
  setChildren(find("#rules ul"), answer.rules.map(line));
}

export async function addRule(rule: StandingRule): Promise<void> {
  const before = await ask<{ rules: StandingRule[] }>("/v1/rules").catch(() => null);
  // Undoing it would take away a rule that this choice did not make.
  const spell = (each: StandingRule): string => JSON.stringify(each, Object.keys(each).sort());
  const exists = before?.rules.some((other) => spell(other) === spell(rule));
  if (exists) return toast(`That rule exists already: ${formatRule(rule)}.`);
  if (await change("/v1/rules", rule))
    offerUndo(`New rule: ${formatRule(rule)}.`, () => change("/v1/rules/remove", rule));
}

async function removeRule(rule: StandingRule): Promise<void> {
  if (await change("/v1/rules/remove", rule))
    offerUndo(`Removed the rule: ${formatRule(rule)}.`, () => change("/v1/rules", rule));
}

function change(path: string, rule: StandingRule): Promise<unknown> {
  return act(path, rule).finally(refreshRules);
}
