import { formatRule } from "../../sessions/labels.ts";
import type { StandingRule } from "../../sessions/session.ts";
import { act } from "./actions.ts";
import { ask } from "./api.ts";
import { button, element, find, setChildren } from "./dom.ts";

/** Lists the standing rules, since nothing else on the page shows that one hides sessions. */
export async function refreshRules(): Promise<void> {
  const answer = await ask<{ rules: StandingRule[] }>("/v1/rules").catch(() => null);
  if (!answer) return;
  const line = (rule: StandingRule): HTMLElement => {
    const remove = button("Remove", () => act("/v1/rules/remove", rule).then(refreshRules));
    return element("li", "", element("bdi", "", formatRule(rule)), " ", remove);
  };
  find("#rules").hidden = answer.rules.length === 0;
  setChildren(find("#rules ul"), answer.rules.map(line));
}

export function addRule(rule: StandingRule): void {
  void act("/v1/rules", rule).then(refreshRules);
}
