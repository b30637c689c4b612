import type { Agent } from "../agent.ts";
import { EVENTS } from "../dialect.ts";
import { hooksOnly } from "../read-hook.ts";
import { kimiSetup } from "./setup.ts";

export const kimi: Agent = {
  name: "kimi",
  label: "Kimi",
  setup: kimiSetup,
  program: { names: ["kimi"], headless: /(^| )(-p|--print|--prompt)([ =]|$)/ },
  blindSpots: ["Before 0.14 it never reports that it is blocked", "Errors are not reported"],
  adapt: hooksOnly({
    events: {
      ...EVENTS,
      PermissionResult: ({ agent_id }) => [{ kind: "answered", actor: agent_id ?? null }],
    },
  }),
};
